package org.csprop.lake;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.lake.Rig.assertFails;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.List;
import org.csprop.lake.LakeException.Reason;
import org.junit.jupiter.api.Test;

class RecordsTest {
  private final RecordCipher sender = new RecordCipher(new byte[32]);
  private final byte[] first = seal("first");
  private final byte[] second = seal("second");
  private final byte[] end = seal("");
  private final byte[] whole = join(first, second, end);

  @Test
  void aStreamArrivesHiddenAndEndsAtItsEnd() throws IOException {
    InputStream in = reading(join(whole, seal("after")));

    assertThat(new String(whole, US_ASCII)).doesNotContain("first");
    assertThat(in).hasContent("firstsecond");
    assertThat(in.read()).isEqualTo(-1);
  }

  @Test
  void everyChangeAndEveryCutThrows() {
    for (int at = 0; at < whole.length; at++) {
      assertThatThrownBy(reading(Rig.flipped(whole, at))::readAllBytes)
          .isInstanceOf(IOException.class);
      assertThatThrownBy(reading(Arrays.copyOf(whole, at))::readAllBytes)
          .hasMessageContaining("cut short");
    }
  }

  @Test
  void recordsCannotBeMovedRepeatedOrDropped() {
    for (byte[] stream :
        List.of(join(second, first, end), join(first, first, end), join(first, end))) {
      assertFails(reading(stream)::readAllBytes, Reason.UNAUTHENTIC, "moved");
    }
  }

  @Test
  void nothingIsReadPastAFalseRecord() {
    InputStream in = reading(join(Rig.flipped(first, 3), second, end));

    assertFails(in::read, Reason.UNAUTHENTIC, "forged");
    assertFails(in::read, Reason.UNAUTHENTIC, "forged");
  }

  @Test
  void aReadThatTimesOutLosesNothing() throws IOException {
    InputStream halting =
        new InputStream() {
          private int calls;

          @Override
          public int read() throws IOException {
            if (calls++ % 2 == 0) {
              throw new SocketTimeoutException();
            }
            return whole[calls / 2 - 1] & 0xff;
          }

          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            buffer[offset] = (byte) read();
            return 1;
          }
        };
    InputStream in = new RecordInput(halting, new RecordCipher(new byte[32]));
    StringBuilder text = new StringBuilder();
    int timeouts = 0;
    while (text.length() < "firstsecond".length()) {
      try {
        text.append((char) in.read());
      } catch (SocketTimeoutException e) {
        timeouts++;
      }
    }
    assertThat(text).hasToString("firstsecond");
    assertThat(timeouts).isEqualTo(first.length + second.length);
  }

  private byte[] seal(String text) {
    return sender.seal(text.getBytes(US_ASCII), 0, text.length());
  }

  private static InputStream reading(byte[] wire) {
    return new RecordInput(new ByteArrayInputStream(wire), new RecordCipher(new byte[32]));
  }

  private static byte[] join(byte[]... parts) {
    return org.bouncycastle.util.Arrays.concatenate(parts);
  }
}
