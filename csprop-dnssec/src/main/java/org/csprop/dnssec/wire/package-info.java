/** What device and gateway share: the EDNS options, transports and the listener. */
@NullMarked
package org.csprop.dnssec.wire;

import org.jspecify.annotations.NullMarked;
