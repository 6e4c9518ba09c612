/** Servers for demonstrations, tests and benchmarks. */
@NullMarked
package org.csprop.dnssec.testbed;

import org.jspecify.annotations.NullMarked;
