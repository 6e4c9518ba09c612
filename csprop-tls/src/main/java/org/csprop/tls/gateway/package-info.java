/** The gateway: a side channel and a relay. It needs Netty, an optional dependency. */
@NullMarked
package org.csprop.tls.gateway;

import org.jspecify.annotations.NullMarked;
