/** The commands of {@code csprop.jar}, and the conventions that every CSProp command follows. */
@NullMarked
package org.csprop.cli;

import org.jspecify.annotations.NullMarked;
