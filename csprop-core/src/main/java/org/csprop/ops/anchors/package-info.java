/** The syntax of DNSSEC anchor files. It needs dnsjava, which is optional here. Not API. */
@NullMarked
package org.csprop.ops.anchors;

import org.jspecify.annotations.NullMarked;
