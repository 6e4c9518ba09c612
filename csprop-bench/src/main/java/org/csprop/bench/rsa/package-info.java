/** Benchmarks of the RSA primitives. */
@NullMarked
package org.csprop.bench.rsa;

import org.jspecify.annotations.NullMarked;
