package org.csprop.dnssec.gateway.iterate;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.gateway.source.SignatureLife;
import org.csprop.dnssec.gateway.source.UpstreamClient;
import org.csprop.dnssec.wire.Messages;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNAMERecord;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.NameTooLongException;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * Takes from an authority's reply only what is in its zone and bears on the question. Of a chain of
 * aliases it takes the first link, so each target is asked of its own zone.
 */
final class Scrubber {
  private static final Set<Integer> BESIDE_CNAME =
      Set.of(Type.CNAME, Type.ANY, Type.RRSIG, Type.NSEC);

  private final Name zone;
  private final Name name;
  private final int type;
  private final Message reply;
  private final Instant now;
  private final boolean isDegraded;
  private final boolean lacksSignatures;
  private final List<Record> answer;
  private final List<Record> authority;

  /** The server is a resolver and no authority, and was not asked to recurse. */
  @SuppressWarnings("serial")
  static final class OnlyRecurses extends IOException {
    private OnlyRecurses() {
      super("it is a resolver, and not an authority for the zone");
    }
  }

  private Scrubber(Delegation asked, Record question, Message reply, Instant now) {
    zone = asked.zone;
    this.reply = reply;
    this.now = now;
    name = question.getName();
    type = question.getType();
    isDegraded = UpstreamClient.isDegraded(reply);
    answer = inZone(Section.ANSWER);
    authority = inZone(Section.AUTHORITY);
    lacksSignatures = asked.isSigned && records().noneMatch(r -> r.getType() == Type.RRSIG);
  }

  /**
   * Reads the reply of a server that was asked as an authority for {@code zone}.
   *
   * @throws IOException if the server is lame: it neither answers nor refers further down
   */
  static Step scrub(Delegation zone, Record question, boolean recursed, Message reply, Instant now)
      throws IOException {
    if (!Messages.isAnswer(reply.getRcode())) {
      throw new IOException("it says " + Rcode.string(reply.getRcode()));
    }
    return new Scrubber(zone, question, reply, now).step(recursed);
  }

  /** AA only settles what a reply means. Load balancers often leave it clear on true answers. */
  private Step step(boolean recursed) throws IOException {
    boolean authoritative = reply.getHeader().getFlag(Flags.AA);
    Optional<Step> data = dname().or(this::dataOrCname).or(this::dsInReferral);
    Optional<Record> soa = first(authority, Type.SOA, name::subdomain);
    boolean mayRefer = soa.isEmpty() && reply.getRcode() == Rcode.NOERROR;
    // Without AA, data beside a referral is the parent's glue or its copy of the NS set.
    if (mayRefer && (data.isEmpty() || !(authoritative || recursed))) {
      Optional<Step> referral = referral(authority).or(() -> referral(answer));
      if (referral.isPresent()) {
        return referral.get();
      }
    }
    if (!authoritative && !recursed && reply.getHeader().getFlag(Flags.RA)) {
      throw new OnlyRecurses();
    }
    return data.isPresent() ? data.get() : denial(soa, authoritative, recursed);
  }

  private Step denial(Optional<Record> soa, boolean authoritative, boolean recursed)
      throws IOException {
    boolean mayBeReferral = soa.isEmpty() && (reply.getRcode() == Rcode.NOERROR || !authoritative);
    if (mayBeReferral && refersAstray(authoritative || recursed)) {
      throw new IOException("its referral does not lead towards the name");
    }
    List<Record> denial = new ArrayList<>();
    soa.ifPresent(record -> denial.addAll(signed(record, authority)));
    denial.addAll(denials());
    boolean isDoubtful = lacksSignatures || (denial.isEmpty() && !authoritative);
    return new Step(reply.getRcode(), List.of(), denial, null, null, isDegraded, isDoubtful);
  }

  private Optional<Step> referral(List<Record> section) {
    return first(section, Type.NS, this::leadsDown)
        .map(cut -> delegation(cut.getName(), section))
        .map(child -> newStep(Rcode.NOERROR, List.of(), List.of(), null, child));
  }

  /**
   * Tells a lame server's NS set from two that a denial may have: the zone's own (RFC 2308 section
   * 2.2), and the child's from a parent that knows nothing of DS.
   */
  private boolean refersAstray(boolean speaksForZone) {
    return reply.getSection(Section.AUTHORITY).stream()
        .filter(record -> record.getType() == Type.NS)
        .map(Record::getName)
        .anyMatch(
            cut -> cut.equals(zone) ? !speaksForZone : !(type == Type.DS && cut.equals(name)));
  }

  /** Some parents meet a question for DS with their usual referral, which has the set in it. */
  private Optional<Step> dsInReferral() {
    List<Record> records =
        matching(authority, r -> r.getRRsetType() == Type.DS && r.getName().equals(name));
    return type == Type.DS
        ? first(records, Type.DS, name::equals).map(ds -> found(records, null))
        : Optional.empty();
  }

  /** A DS set is the parent's, so a question for it never goes down to the name itself. */
  private boolean leadsDown(Name cut) {
    return !cut.equals(zone) && name.subdomain(cut) && !(type == Type.DS && cut.equals(name));
  }

  /** The CNAME beside a DNAME is unsigned, so it is made here and the server's is ignored. */
  private Optional<Step> dname() {
    return first(answer, Type.DNAME, owner -> name.subdomain(owner) && !name.equals(owner))
        .map(DNAMERecord.class::cast)
        .map(this::substitute);
  }

  private Step substitute(DNAMERecord dname) {
    List<Record> records = signed(dname, answer);
    try {
      Name target = name.fromDNAME(dname);
      records.add(new CNAMERecord(name, DClass.IN, dname.getTTL(), target));
      return found(records, type == Type.CNAME || type == Type.ANY ? null : target);
    } catch (NameTooLongException e) {
      return newStep(Rcode.YXDOMAIN, records, List.of(), null, null);
    }
  }

  /** A CNAME wins over data that has no right to be beside it. */
  private Optional<Step> dataOrCname() {
    return BESIDE_CNAME.contains(type) ? data().or(this::cname) : cname().or(this::data);
  }

  private Optional<Step> data() {
    List<Record> records =
        matching(
            answer,
            r ->
                r.getName().equals(name)
                    && (type == Type.ANY || r.getType() == type || r.getRRsetType() == type));
    if (records.stream().noneMatch(record -> type == Type.ANY || record.getType() == type)) {
      return Optional.empty();
    }
    Delegation roots = type == Type.NS && name.equals(Name.root) ? delegation(name, answer) : null;
    return Optional.of(newStep(Rcode.NOERROR, records, denials(), null, roots));
  }

  private Optional<Step> cname() {
    return first(answer, Type.CNAME, name::equals)
        .map(cname -> found(signed(cname, answer), ((CNAMERecord) cname).getTarget()));
  }

  private Step found(List<Record> records, @Nullable Name alias) {
    return newStep(Rcode.NOERROR, records, denials(), alias, null);
  }

  private Step newStep(
      int rcode,
      List<Record> records,
      List<Record> denial,
      @Nullable Name alias,
      @Nullable Delegation servers) {
    return new Step(rcode, records, denial, alias, servers, isDegraded, lacksSignatures);
  }

  private Delegation delegation(Name cut, List<Record> section) {
    // Were nothing kept under expired signatures, a wrong clock would send each lookup to the root.
    long left = SignatureLife.seconds(records(), now);
    long maxTtl = isDegraded ? Answer.DEGRADED_TTL : Answer.MAX_TTL;
    return Delegation.of(
        cut,
        matching(section, record -> record.getType() == Type.NS && record.getName().equals(cut)),
        inZone(Section.ADDITIONAL),
        Math.min(maxTtl, left == 0 ? Answer.DEGRADED_TTL : left),
        first(authority, Type.DS, cut::equals).isPresent());
  }

  private Stream<Record> records() {
    return Stream.concat(answer.stream(), authority.stream());
  }

  /** Returns what proves a denial, or that a wildcard applies. */
  private List<Record> denials() {
    return matching(
        authority, r -> r.getRRsetType() == Type.NSEC || r.getRRsetType() == Type.NSEC3);
  }

  private List<Record> inZone(int section) {
    return matching(
        reply.getSection(section),
        r -> r.getDClass() == DClass.IN && Type.isRR(r.getType()) && r.getName().subdomain(zone));
  }

  /** Returns a record of a type that has one per name, and its RRSIGs. */
  private static List<Record> signed(Record record, List<Record> section) {
    List<Record> records = matching(section, r -> r.getType() == Type.RRSIG && r.sameRRset(record));
    records.add(0, record);
    return records;
  }

  private static Optional<Record> first(List<Record> section, int type, Predicate<Name> owner) {
    return section.stream().filter(r -> r.getType() == type && owner.test(r.getName())).findFirst();
  }

  private static List<Record> matching(List<Record> section, Predicate<Record> wanted) {
    return section.stream().filter(wanted).collect(Collectors.toCollection(ArrayList::new));
  }
}
