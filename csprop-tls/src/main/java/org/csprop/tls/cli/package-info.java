/** The commands of {@code csprop-tls.jar}. */
@NullMarked
package org.csprop.tls.cli;

import org.jspecify.annotations.NullMarked;
