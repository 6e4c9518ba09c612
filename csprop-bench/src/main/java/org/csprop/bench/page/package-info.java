/** The report: its sections, and how they are drawn. */
@NullMarked
package org.csprop.bench.page;

import org.jspecify.annotations.NullMarked;
