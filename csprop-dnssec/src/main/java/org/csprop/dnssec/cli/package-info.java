/** The commands of {@code csprop-resolver.jar} and {@code csprop-validator.jar}. */
@NullMarked
package org.csprop.dnssec.cli;

import org.jspecify.annotations.NullMarked;
