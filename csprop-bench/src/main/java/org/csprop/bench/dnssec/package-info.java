/** Benchmarks of DNSSEC validation. */
@NullMarked
package org.csprop.bench.dnssec;

import org.jspecify.annotations.NullMarked;
