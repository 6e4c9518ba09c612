/** A private CA and a stock HTTPS server. They need bcpkix, an optional dependency. */
@NullMarked
package org.csprop.tls.testbed;

import org.jspecify.annotations.NullMarked;
