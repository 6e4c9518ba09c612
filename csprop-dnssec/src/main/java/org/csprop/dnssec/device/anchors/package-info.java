/** Key rollovers by RFC 5011, and the file that keeps their state. Not API. */
@NullMarked
package org.csprop.dnssec.device.anchors;

import org.jspecify.annotations.NullMarked;
