package org.csprop.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.util.BigIntegers;

/** Talks to a C++ test driver, in the messages of {@code extras/test/driver.h}. */
public final class Driver implements AutoCloseable {
  private final Process process;

  public Driver(String program, Object... args) throws IOException {
    process =
        Run.builder(Native.LIBRARY, program, args)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
  }

  /** Sends fields that are bytes, text, integers, magnitudes, or lists of those. */
  public List<byte[]> call(Object... fields) {
    try {
      byte[] request = encode(fields);
      DataOutputStream out = new DataOutputStream(process.getOutputStream());
      out.writeInt(request.length);
      out.write(request);
      out.flush();

      DataInputStream in = new DataInputStream(process.getInputStream());
      ByteBuffer response = ByteBuffer.wrap(in.readNBytes(in.readInt()));
      List<byte[]> answers = new ArrayList<>();
      while (response.hasRemaining()) {
        byte[] field = new byte[response.getChar()];
        response.get(field);
        answers.add(field);
      }
      return answers;
    } catch (IOException e) {
      throw new AssertionError("the driver ended; its report is on stderr", e);
    }
  }

  /** Returns the first field of the response as text. */
  public String status(Object... fields) {
    return text(call(fields).get(0));
  }

  public List<BigInteger> numbers(Object... fields) {
    return call(fields).stream().map(field -> new BigInteger(1, field)).toList();
  }

  public static byte[] encode(Object... fields) throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    write(new DataOutputStream(message), Arrays.asList(fields));
    return message.toByteArray();
  }

  public static String text(byte[] field) {
    return new String(field, US_ASCII);
  }

  private static void write(DataOutputStream out, Object field) throws IOException {
    if (field instanceof List<?> list) {
      for (Object each : list) {
        write(out, each);
      }
    } else if (field instanceof byte[] bytes) {
      out.writeChar(bytes.length);
      out.write(bytes);
    } else if (field instanceof Integer number) {
      write(out, ByteBuffer.allocate(4).putInt(number).array());
    } else if (field instanceof BigInteger number) {
      write(out, BigIntegers.asUnsignedByteArray(number));
    } else {
      write(out, field.toString().getBytes(US_ASCII));
    }
  }

  @Override
  public void close() {
    process.destroy();
  }
}
