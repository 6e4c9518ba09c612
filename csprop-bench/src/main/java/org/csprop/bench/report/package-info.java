/** The benchmark jar's commands and tables. */
@NullMarked
package org.csprop.bench.report;

import org.jspecify.annotations.NullMarked;
