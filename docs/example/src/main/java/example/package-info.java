/** Two small programs that use CSProp as a library. */
@NullMarked
package example;

import org.jspecify.annotations.NullMarked;
