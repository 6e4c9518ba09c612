/** Energy per operation, from a power meter's log. */
@NullMarked
package org.csprop.bench.energy;

import org.jspecify.annotations.NullMarked;
