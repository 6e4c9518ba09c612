/** What every subject's rows are made of. */
@NullMarked
package org.csprop.bench.rig;

import org.jspecify.annotations.NullMarked;
