/**
 * Many sockets on one thread. The DNS side runs on this and not on Netty, whose 500 classes would
 * take a tenth of a device's memory, and which the library must do without.
 */
@NullMarked
package org.csprop.ops.loop;

import org.jspecify.annotations.NullMarked;
