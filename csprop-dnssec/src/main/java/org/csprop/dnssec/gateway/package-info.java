/** The gateway's resolver. It fetches records and adds proofs, and nobody trusts it. */
@NullMarked
package org.csprop.dnssec.gateway;

import org.jspecify.annotations.NullMarked;
