/** Measurements, their statistics and their files. */
@NullMarked
package org.csprop.bench.results;

import org.jspecify.annotations.NullMarked;
