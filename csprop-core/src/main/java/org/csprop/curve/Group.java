package org.csprop.curve;

import java.math.BigInteger;
import org.bouncycastle.util.BigIntegers;
import org.bouncycastle.util.encoders.Hex;
import org.csprop.curve.kernel.Montgomery;
import org.csprop.curve.kernel.Residue;
import org.jspecify.annotations.Nullable;

/**
 * The points of a curve y² = x³ − 3x + b, as the kernel holds them. With ρ as Montgomery's radix,
 * that is (x/ρ, y/ρ²), which makes a slope as it is sent its own Montgomery form. Immutable.
 */
final class Group {
  final Curve curve;
  final Montgomery field;
  final BigInteger order;

  /** The x-coordinate 1. Its square stands for −a/3. */
  final Residue unitX;

  final Residue unitXSquared;

  /** G, 2^h·G, and X = 2^(h/2)·G, at which every proof's sum ends. */
  final Point generator;

  final Point highGenerator;
  final Point target;

  private final BigInteger orderReciprocal;
  private final Residue one;
  private final Residue threeUnitsSquared;
  private final Residue b;

  private Group(Curve curve, Montgomery field, String order, String b, String... points) {
    this.curve = curve;
    this.field = field;
    unitXSquared = field.newResidue();
    threeUnitsSquared = field.newResidue();
    this.order = new BigInteger(order, 16);
    orderReciprocal = BigInteger.ONE.shiftLeft(4 * curve.halfBits()).divide(this.order);
    one = field.of(BigInteger.ONE);
    unitX = lower(field.of(BigInteger.ONE), 1);
    field.square(unitXSquared, unitX, field.zero);
    threeUnitsSquared.setMultiple(3, unitXSquared);
    this.b = lower(field.of(new BigInteger(b, 16)), 5);
    generator = constant(points[0]);
    highGenerator = constant(points[1]);
    target = constant(points[2]);
  }

  static Group of(Curve curve) {
    return curve == Curve.P256 ? OfP256.GROUP : OfP384.GROUP;
  }

  /** Reduces a product by Barrett's method, whose quotient is at most 2 short. */
  BigInteger modOrder(BigInteger product) {
    int bits = 2 * curve.halfBits();
    BigInteger quotient =
        product.shiftRight(bits - 1).multiply(orderReciprocal).shiftRight(bits + 1);
    BigInteger rest = product.subtract(quotient.multiply(order));
    while (rest.compareTo(order) >= 0) {
      rest = rest.subtract(order);
    }
    return rest;
  }

  /** Reads a point, and returns null unless both numbers are below p and it is on the curve. */
  @Nullable Point read(byte[] xBytes, int xOffset, byte[] yBytes, int yOffset) {
    Point point = new Point(field);
    if (!field.read(point.x, xBytes, xOffset) || !field.read(point.y, yBytes, yOffset)) {
      return null;
    }
    lower(point.x, 1);
    lower(point.y, 2);
    Residue gap = field.newResidue();
    field.square(gap, point.y, cubic(point.x));
    return field.isZero(gap) ? point : null;
  }

  /** Returns a y with which x is on the curve, if there is any. Both primes are 3 modulo 4. */
  BigInteger ordinate(BigInteger x) {
    BigInteger p = field.prime();
    Residue square = cubic(lower(field.of(x), 1));
    Residue[] powers = new Residue[16];
    powers[0] = field.of(field.radix());
    for (int i = 1; i < powers.length; i++) {
      powers[i] = field.newResidue();
      field.multiply(powers[i], powers[i - 1], square);
    }
    Residue root = field.of(field.radix());
    for (byte pair : BigIntegers.asUnsignedByteArray(p.add(BigInteger.ONE).shiftRight(2))) {
      for (int shift = 4; shift >= 0; shift -= 4) {
        for (int i = 0; i < 4; i++) {
          field.square(root, root, field.zero);
        }
        int digit = (pair >> shift) & 15;
        if (digit != 0) {
          field.multiply(root, root, powers[digit]);
        }
      }
    }
    return field.toBigInteger(root).multiply(field.radix().pow(2)).mod(p);
  }

  /** Returns x³ − 3x + b. */
  private Residue cubic(Residue x) {
    Residue value = field.newResidue();
    field.square(value, x, threeUnitsSquared);
    field.multiply(value, value, x);
    value.setSum(value, b);
    return value;
  }

  /** Divides a number by a power of ρ, in place. */
  private Residue lower(Residue number, int power) {
    for (int i = 0; i < power; i++) {
      field.multiply(number, number, one);
    }
    return number;
  }

  private Point constant(String hex) {
    byte[] bytes = Hex.decodeStrict(hex);
    Point point = read(bytes, 0, bytes, curve.size());
    if (point == null) {
      throw new AssertionError("a constant is not on " + curve);
    }
    return point;
  }

  private static final class OfP256 {
    static final Group GROUP =
        new Group(
            Curve.P256,
            Montgomery.p256(),
            "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
            "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
            "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
                + "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
            "447d739beedb5e67fb982fd588c6766efc35ff7dc297eac357c84fc9d789bd85"
                + "2d4825ab834131eee12e9d953a4aaff73d349b95a7fae5000c7e33c972e25b32",
            "0fa822bc2811aaa58492592e326e25de29493baaad651f7e90e75cb48e14db63"
                + "bff44ae8f5dba80d6f4ad4bcb3df188b34b1a65050fe82f5e41124545f462ee7");
  }

  private static final class OfP384 {
    static final Group GROUP =
        new Group(
            Curve.P384,
            Montgomery.p384(),
            "ffffffffffffffffffffffffffffffffffffffffffffffff"
                + "c7634d81f4372ddf581a0db248b0a77aecec196accc52973",
            "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe814112"
                + "0314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
            "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b98"
                + "59f741e082542a385502f25dbf55296c3a545e3872760ab7"
                + "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147c"
                + "e9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
            "c19e0b4c800119c440f7f9e706421279b42a31af8a3e297d"
                + "db2987894d10ddeaba065458a4f52d78a628b09aaa03bd53"
                + "16f3fdbf0356b301e5a0191d1f5b77f6577a30eae3567af9"
                + "c1c7cad135f6ebf2af68aa6de639d858822d0fc5e6c88c41",
            "f532389a060cbd1bd6e98b0d37ca7abc4360390918141b1a"
                + "4b58808b3f8686a92c3e0c91558717db39c1b328d8ee21c9"
                + "b9d2852cc3b38e696f04caa2de3a82babd22cfb2a2124163"
                + "bc40ce5abe64360331ea31b1085a4e9a7a7e183923d86ecd");
  }
}
