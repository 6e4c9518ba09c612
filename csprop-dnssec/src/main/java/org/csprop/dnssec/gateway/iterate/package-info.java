/**
 * Finds answers by following referrals from the root. Not API.
 *
 * <p>Only records in a server's zone that bear on the question are kept, and replies carry no NS
 * sets or glue unasked. A referral must lead down, towards the name. Each alias's target is asked
 * of its own zone, and the RRSIG, NSEC and NSEC3 records of every step are kept. DS is asked of the
 * parent. A lame server is skipped, and later asked after the others.
 *
 * <p>Each query has a new socket on a port that the kernel picks, and an id from {@code
 * SecureRandom}. The reply must echo the question. The copies sent to the last server left share
 * one port and id, which stay open for up to 10 seconds so that a slow reply still counts.
 *
 * <p>Names are minimised: a zone's servers see one label more than its own name, in a question for
 * type A. They get the whole name at once if they deny, refuse or ignore a part of it, or if the
 * lookup has taken 3 seconds or 50 queries.
 *
 * <p>These replies break the rules but are common. The checks above apply to them all the same.
 *
 * <ul>
 *   <li>An answer or a denial without AA is accepted. If a referral stands beside the answer, the
 *       referral is followed.
 *   <li>A reply without EDNS is accepted if a second server is no better. An IPv4 and an IPv6
 *       address count as one server.
 *   <li>So is a reply without signatures from a zone that has a DS set, but first silent servers
 *       are asked again, and resolvers with RD.
 *   <li>An empty reply without AA is accepted only after the other servers, up to 8 in all, have
 *       been tried, and silent ones asked again.
 *   <li>A resolver that is listed as an authority, and sets RA without AA, is asked again with RD
 *       if no other server has a sound reply.
 *   <li>A referral with AA, or in the answer section, is followed.
 *   <li>A referral in reply to a question for DS gives the DS set, or else counts as a denial.
 *   <li>A CNAME beside other data is followed.
 *   <li>If the glue for a server in another zone is stale, the server's name is looked up.
 *   <li>After FORMERR, BADVERS, NOTIMP without EDNS, or a malformed reply, the server is asked
 *       again without EDNS, as an upstream is.
 * </ul>
 *
 * <p>A delegation is kept for its TTL, up to a day, even with the other caches off. It ends with
 * its parent's, with its referral's signatures, or when all its servers fail.
 */
@NullMarked
package org.csprop.dnssec.gateway.iterate;

import org.jspecify.annotations.NullMarked;
