/** The {@code SSLContext} and {@code SSLEngine} over the same handshake as the sockets. Not API. */
@NullMarked
package org.csprop.tls.device.engine;

import org.jspecify.annotations.NullMarked;
