/** The fixed inputs of the Arduino sketches and benchmark. */
@NullMarked
package org.csprop.bench.arduino;

import org.jspecify.annotations.NullMarked;
