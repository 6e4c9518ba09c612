/** Addresses, allow-lists, files and printable text, shared by CSProp's services and commands. */
@NullMarked
package org.csprop.ops;

import org.jspecify.annotations.NullMarked;
