/** The device's TLS client. Start at {@link org.csprop.tls.device.PropagatingSocketFactory}. */
@NullMarked
package org.csprop.tls.device;

import org.jspecify.annotations.NullMarked;
