/** The device's validator. Start at {@link org.csprop.dnssec.device.Validator}. */
@NullMarked
package org.csprop.dnssec.device;

import org.jspecify.annotations.NullMarked;
