package org.csprop.dnssec.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.csprop.rsa.Proof;
import org.csprop.rsa.ProofException;
import org.csprop.rsa.ProofRequest;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.GenericEDNSOption;
import org.xbill.DNS.Message;

/**
 * EDNS option 65463, version 1. A query holds a proof request. A reply holds proofs, each under the
 * ordinal of its RRSIG among the message's RRSIGs in wire order.
 */
public final class ProofOption {
  /** The option's code, from the local-use range. */
  public static final int CODE = 65463;

  /** The bytes that each entry takes beside its proof: the ordinal and the length. */
  public static final int ENTRY_HEADER = 4;

  private static final byte VERSION = 1;
  private static final int BODY = Messages.OPTION_HEADER + 1;

  private ProofOption() {}

  /** Returns the option for a query. */
  public static EDNSOption forQuery(ProofRequest request) {
    ByteBuffer data = ByteBuffer.allocate(1 + ProofRequest.LENGTH);
    return new GenericEDNSOption(CODE, data.put(VERSION).put(request.toBytes()).array());
  }

  /**
   * Returns what a query asks for. An option that this version does not understand asks for
   * nothing, since others may use the same local code.
   */
  public static Optional<ProofRequest> request(Message query) {
    byte[] wire = Messages.option(query, CODE);
    if (wire == null || wire.length < BODY || wire[BODY - 1] != VERSION) {
      return Optional.empty();
    }
    try {
      return Optional.of(ProofRequest.parse(Arrays.copyOfRange(wire, BODY, wire.length)));
    } catch (ProofException e) {
      return Optional.empty();
    }
  }

  /** Returns the option for a reply. */
  public static EDNSOption forReply(SortedMap<Integer, Proof> proofs) {
    int size = proofs.values().stream().mapToInt(proof -> ENTRY_HEADER + proof.size()).sum();
    ByteBuffer data = ByteBuffer.allocate(1 + size).put(VERSION);
    proofs.forEach(
        (ordinal, proof) ->
            data.putShort(ordinal.shortValue())
                .putShort((short) proof.size())
                .put(proof.toBytes()));
    return new GenericEDNSOption(CODE, data.array());
  }

  /**
   * Returns a reply's entries by ordinal, unchecked. An entry that is cut short keeps the bytes it
   * has, so that it counts as a bad proof and not as a missing one.
   */
  public static Map<Integer, ByteBuffer> entries(Message reply) {
    Map<Integer, ByteBuffer> entries = new HashMap<>();
    byte[] wire = Messages.option(reply, CODE);
    if (wire == null || wire.length < BODY || wire[BODY - 1] != VERSION) {
      return entries;
    }
    int position = BODY;
    while (wire.length - position >= ENTRY_HEADER) {
      int start = position + ENTRY_HEADER;
      int length = Math.min(unsignedShort(wire, position + 2), wire.length - start);
      entries.putIfAbsent(unsignedShort(wire, position), ByteBuffer.wrap(wire, start, length));
      position = start + length;
    }
    return entries;
  }

  private static int unsignedShort(byte[] bytes, int offset) {
    return (bytes[offset] & 0xff) << 8 | (bytes[offset + 1] & 0xff);
  }
}
