package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.AqBoard.Status.BAD_COUNTER;
import static org.csprop.arduino.AqBoard.Status.NO_ROOM;
import static org.csprop.arduino.AqBoard.Status.OK;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The counter never gives a value twice, and never gets stuck, wherever the power fails. */
class AqCounterTest {
  private static final int NEVER = Integer.MAX_VALUE;

  /** What is stored, and the last value that was given. */
  private record State(byte[] storage, long last) {}

  private static final List<State> STATES =
      List.of(blank(0), blank(-1), counted(1), counted(0xfe), counted(0xff), counted(0xffffff));

  @Test
  void aCutAtAnyWriteWithAnyValueLosesNothing() throws IOException {
    try (AqBoard board = AqBuild.HOST.start()) {
      for (State state : STATES) {
        for (int cut = 1; cut <= 16; cut++) {
          for (int torn = 0; torn < 256; torn += torn < 3 || torn > 251 ? 1 : 83) {
            start(board, start(board, state, cut, torn), NEVER, 0);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void norDoManyCutsRunning(AqBuild build) throws IOException {
    Random random = new Random(1);
    try (AqBoard board = build.start()) {
      for (State state : STATES) {
        for (int i = 0; i < (build == AqBuild.HOST ? 400 : 50); i++) {
          int torn = random.nextBoolean() ? random.nextInt(256) : random.nextInt(6) - 3;
          state = start(board, state, i % 50 == 49 ? NEVER : 1 + random.nextInt(5), torn);
        }
      }
    }
  }

  @Test
  void oneSpoiltByteLosesNothing() throws IOException {
    try (AqBoard board = AqBuild.HOST.start()) {
      State state = start(board, counted(7), NEVER, 0);
      for (int i = 0; i < 16; i++) {
        start(board, new State(AqNodes.flipped(state.storage, i), state.last), NEVER, 0);
      }
    }
  }

  @Test
  void itWritesOnlyOnceInAStart() throws IOException {
    try (AqBoard board = AqBuild.HOST.start()) {
      board.restart(counted(7).storage);
      assertThat(board.call("count", 7).status()).isEqualTo(NO_ROOM);
      for (long i = 0; i < 300; i++) {
        AqBoard.Answer answer = board.call("count", 8);
        assertThat(ByteBuffer.wrap(answer.ok()).getLong()).isEqualTo((8L << 32) + i);
        assertThat(answer.fields().get(2)).isEqualTo(counted(8).storage);
      }
    }
  }

  @Test
  void whenTheUsesOfAStartRunOutItCountsAnother() throws IOException {
    try (AqBoard board = AqBuild.HOST.start()) {
      board.restart(counted(7).storage);
      board.call("count", 8).ok();
      board.call("exhaust").ok();
      assertThat(ByteBuffer.wrap(board.call("count", 8).ok()).getLong()).isEqualTo((9L << 32) - 1);
      AqBoard.Answer answer = board.call("count", 8);
      assertThat(ByteBuffer.wrap(answer.ok()).getLong()).isEqualTo(9L << 32);
      assertThat(answer.fields().get(2)).isEqualTo(counted(9).storage);
    }
  }

  @Test
  void storageThatIsForeignFullOrWornIsRefused() throws IOException {
    byte[] foreign = Arrays.copyOf(AqNodes.MESSAGE, 16);
    try (AqBoard board = AqBuild.HOST.start()) {
      for (byte[] storage : List.of(foreign, counted(-1).storage)) {
        board.restart(storage);
        AqBoard.Answer answer = board.call("count", 8);
        assertThat(answer.status()).isEqualTo(BAD_COUNTER);
        assertThat(answer.fields().get(2)).as("it is left alone").isEqualTo(storage);
      }
      board.call("restart", counted(7).storage, 0, 0).ok();
      for (int i = 0; i < 2; i++) {
        assertThat(board.call("count", 8).status()).isEqualTo(BAD_COUNTER);
      }
    }
  }

  /** Starts the board, whose power fails during one write and leaves that byte torn. */
  private static State start(AqBoard board, State state, int cut, int torn) {
    board.call("restart", state.storage, cut, torn).ok();
    AqBoard.Answer answer = board.call("count", 8);
    byte[] storage = answer.fields().get(2);
    if (cut != NEVER && answer.status() != OK) {
      return new State(storage, state.last);
    }
    long value = ByteBuffer.wrap(answer.ok()).getLong();
    assertThat(value).isGreaterThan(state.last).isLessThan(state.last + (1000L << 32));
    return new State(storage, value);
  }

  private static State blank(int value) {
    byte[] storage = new byte[16];
    Arrays.fill(storage, (byte) value);
    return new State(storage, 0);
  }

  private static State counted(int starts) {
    ByteBuffer storage = ByteBuffer.allocate(16);
    storage.putInt(starts).putInt(~starts).putInt(starts).putInt(~starts);
    return new State(storage.array(), (long) starts << 32);
  }
}
