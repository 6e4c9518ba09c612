/** The command that writes C++ headers for the Arduino library. Not API. */
@NullMarked
package org.csprop.cli.header;

import org.jspecify.annotations.NullMarked;
