/** The cost of a TLS handshake to the device. */
@NullMarked
package org.csprop.bench.tls;

import org.jspecify.annotations.NullMarked;
