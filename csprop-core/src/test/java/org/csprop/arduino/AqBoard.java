package org.csprop.arduino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import org.csprop.aq.NodeKey;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Driver;

/** A node in C++, behind {@code extras/test/aq_driver.cpp}. */
record AqBoard(Driver driver) implements AutoCloseable {
  /** The codes of {@code AqStatus}, in order. */
  enum Status {
    OK,
    MALFORMED,
    BAD_POINT,
    NOT_AUTHENTIC,
    BAD_KEY,
    OTHER_AUTHORITY,
    OTHER_NAME,
    BAD_TABLE,
    NO_KEY,
    NO_ROOM,
    NO_ENTROPY,
    BAD_COUNTER,
    OWN_PEER,
    NOT_STARTED
  }

  /** The kinds of {@code extras/test/aq_damage.h}, in order. */
  enum Damage {
    NONE,
    REORDERED,
    FLIPPED,
    ERASED,
    ZEROED,
    SWAPPED
  }

  /** A status, and then what the call was given to write in. */
  record Answer(List<byte[]> fields) {
    Status status() {
      return Status.values()[fields.get(0)[0]];
    }

    /** Returns the first output of a call that must have succeeded. */
    byte[] ok() {
      assertThat(status()).isEqualTo(Status.OK);
      return fields.size() > 1 ? fields.get(1) : new byte[0];
    }

    /** A refused call must have left nothing in its outputs. */
    void isRefused(Status... causes) {
      assertThat(status()).isNotEqualTo(Status.OK);
      if (causes.length > 0) {
        assertThat(status()).isIn((Object[]) causes);
      }
      for (byte[] output : fields.subList(1, fields.size())) {
        assertThat(output).isEqualTo(new byte[output.length]);
      }
    }

    /** Returns the three counts that an emulator adds under {@code --cycles}. */
    List<BigInteger> counts() {
      return fields.subList(fields.size() - 3, fields.size()).stream()
          .map(field -> new BigInteger(1, field))
          .toList();
    }
  }

  Answer call(Object... fields) {
    return new Answer(driver.call(fields));
  }

  Answer receive(byte[] key, String name) {
    return call("receive", key, AqNodes.AUTHORITY.publicKey().toBytes(), text(name));
  }

  Answer derive(byte[] identity, String name) {
    return call("derive", identity, AqNodes.AUTHORITY.publicKey().toBytes(), text(name));
  }

  AqBoard as(NodeKey own) {
    receive(own.toBytes(), own.identity().name()).ok();
    return this;
  }

  AqBoard with(NodeKey peer) {
    derive(peer.identity().toBytes(), peer.identity().name()).ok();
    call("pair").ok();
    return this;
  }

  /** Damages the tables from now on, even one that is in use. */
  AqBoard damage(Damage kind, int place) {
    call("damage", kind.ordinal(), place).ok();
    return this;
  }

  /** Seeds the board, and returns a generator that gives the fresh bytes of its next call. */
  SecureRandom seed(int seed) {
    call("seed", Build.entropy(seed)).ok();
    byte[] key = Hash.SHA256.digest(Build.entropy(seed));
    return AqNodes.giving(Hash.SHA256.digest(AqNodes.join(key, new byte[1])));
  }

  /** Starts the counter on this storage, with power that does not fail. */
  void restart(byte[] storage) {
    call("restart", storage, Integer.MAX_VALUE, 0).ok();
  }

  /** The scheme is signcryption, ecies or keyless, and the source is random or counter. */
  Answer seal(String scheme, String source, byte[] message) {
    int room = message.length + overhead(scheme);
    return call("seal", scheme, source, AqNodes.CONTEXT, room, "apart", message);
  }

  Answer open(String scheme, byte[] sealed) {
    int room = Math.max(0, sealed.length - overhead(scheme));
    return call("open", scheme, AqNodes.CONTEXT, room, "apart", sealed);
  }

  static int overhead(String scheme) {
    return scheme.equals("signcryption") ? 68 : 53;
  }

  static byte[] text(String name) {
    return (name + "\0").getBytes(UTF_8);
  }

  @Override
  public void close() {
    driver.close();
  }
}
