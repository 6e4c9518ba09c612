/** What device and gateway share: frames, and what to prove about a certificate chain. */
@NullMarked
package org.csprop.tls.wire;

import org.jspecify.annotations.NullMarked;
