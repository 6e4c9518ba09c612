/**
 * What forwarding and iterating share: answers, their cache and a query's budget. Not API.
 *
 * <p>The gateway estimates the round trip of each upstream, and of each name server for each zone,
 * and forgets an estimate after 15 minutes without use. It waits for the estimate and a margin: at
 * least 250 ms for a name server, and 1 s for an upstream. An upstream's first wait is otherwise at
 * most three times its fastest recent answer, so slow names do not delay failover. Then it asks the
 * next server, and comes back with three times the wait. The last server left gets all that remains
 * of the lookup's 10 seconds, or 9 at an upstream.
 *
 * <p>A silent server gets one question in three datagrams at most. The count starts again when the
 * question is repeated without EDNS, with RD, or because TCP failed after a small reply was asked
 * for. A name server is down for a type once it has ignored three datagrams in a row, and answered
 * none for a minute. Lookups that it then has no turn for fail at once.
 *
 * <p>The third datagram asks for at most 512 bytes, so that the reply comes over TCP. If that reply
 * fits 1,232 bytes, one more datagram asks for it whole. If that is lost too, the server is asked
 * for small replies for 15 minutes. If TCP is blocked, a larger reply is asked of the next server.
 *
 * <p>Answers are kept for their least TTL, up to a day, and denials up to an hour. What came
 * without EDNS is kept for 3 seconds, and so is an unsigned reply from a signed zone while one of
 * its servers is unheard; clients that set DO get that as the TTL. For clients that leave CD clear,
 * each TTL is lowered to what is left of the signatures. An answer whose signatures have already
 * expired is passed on unchanged and is not cached, and such a referral is used for 3 seconds. So a
 * gateway whose clock is far ahead still works, but slowly.
 *
 * <p>A lookup that runs out of time or queries is cached as a failure only if it had all of them to
 * itself, and one that is ended for memory never is. No failure is cached while the answer cache is
 * off.
 */
@NullMarked
package org.csprop.dnssec.gateway.source;

import org.jspecify.annotations.NullMarked;
