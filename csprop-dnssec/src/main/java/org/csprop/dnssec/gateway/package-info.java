/**
 * The gateway's resolver. It fetches records and adds proofs, and nobody trusts it.
 *
 * <p>Answers to queries with and without CD are kept apart. Proofs are kept until the room is
 * needed, since they cannot go stale. A finished reply is kept as long as its answer, and only if
 * no proof or part of the chain is missing.
 */
@NullMarked
package org.csprop.dnssec.gateway;

import org.jspecify.annotations.NullMarked;
