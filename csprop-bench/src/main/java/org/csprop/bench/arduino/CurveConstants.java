package org.csprop.bench.arduino;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECPoint;
import org.csprop.curve.Curve;

/** The header that gives the library its curves, and their tables of the generator's multiples. */
final class CurveConstants {
  /** The proof format's window of 7 takes this many odd multiples. */
  private static final int MULTIPLES = 32;

  private static final int WORDS_PER_LINE = 8;

  private CurveConstants() {}

  static String header() {
    CppHeader out = new CppHeader("The curves, for curve.cpp alone.", "\"curve.h\"");
    out.lines("namespace csprop {");
    for (Curve curve : Curve.values()) {
      add(out, curve);
    }
    out.lines("}  // namespace csprop");
    return out.toString();
  }

  private static void add(CppHeader out, Curve curve) {
    X9ECParameters parameters = CustomNamedCurves.getByName(curve.toString());
    String prefix = "const detail::Number k" + curve.name();
    BigInteger prime = parameters.getCurve().getField().getCharacteristic();
    BigInteger b = parameters.getCurve().getB().toBigInteger();
    out.lines(
        prefix + "Prime = {" + words(curve, List.of(prime)) + "};",
        prefix + "Order = {" + words(curve, List.of(parameters.getN())) + "};",
        prefix + "ConstantTerm = {" + words(curve, List.of(b)) + "};");

    int half = Byte.SIZE * curve.size() / 2;
    List<BigInteger> scalars = new ArrayList<>();
    for (int i = 0; i < 2 * MULTIPLES; i++) {
      scalars.add(BigInteger.valueOf(2L * (i % MULTIPLES) + 1).shiftLeft(i / MULTIPLES * half));
    }
    scalars.add(BigInteger.ONE.shiftLeft(half / 2));
    List<BigInteger> coordinates = new ArrayList<>();
    for (BigInteger scalar : scalars) {
      ECPoint point = parameters.getG().multiply(scalar).normalize();
      coordinates.add(point.getXCoord().toBigInteger());
      coordinates.add(point.getYCoord().toBigInteger());
    }
    String points = "const uint32_t k" + curve.name() + "Points[] CSPROP_IN_FLASH = ";
    out.lines(points + words(curve, coordinates) + ";");
  }

  /** Returns an initializer with each number's words, from the lowest. */
  private static String words(Curve curve, List<BigInteger> numbers) {
    StringBuilder text = new StringBuilder("{");
    int count = curve.size() / Integer.BYTES;
    for (int i = 0; i < count * numbers.size(); i++) {
      int word = numbers.get(i / count).shiftRight(i % count * Integer.SIZE).intValue();
      text.append(i % WORDS_PER_LINE == 0 ? "\n   " : "").append(String.format(" 0x%08x,", word));
    }
    return text.append('}').toString();
  }
}
