/**
 * LAKE, a key establishment whose online cost to the server is one RSA encryption. It is a research
 * protocol.
 *
 * <p>A {@link org.csprop.lake.Generator} fills a {@link org.csprop.lake.Pool} with one-time keys, a
 * {@link org.csprop.lake.LakeServer} spends one on each handshake, and a {@link
 * org.csprop.lake.LakeClient} connects to it.
 */
@NullMarked
package org.csprop.lake;

import org.jspecify.annotations.NullMarked;
