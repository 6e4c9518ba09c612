package org.csprop.curve.kernel;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MontgomeryTest {
  private final Random random = new Random(256);
  private Montgomery field;
  private BigInteger p;
  private int limbBits;
  private PlainCurve curve;

  enum Kernel {
    P256(PlainCurve.P256, new MontgomeryP256(), 52),
    P256_IN_32_BITS(PlainCurve.P256, new MontgomeryP256In32Bits(), 24),
    P384(PlainCurve.P384, new MontgomeryP384(), 48);

    final PlainCurve curve;
    final Montgomery field;
    final int limbBits;

    Kernel(PlainCurve curve, Montgomery field, int limbBits) {
      this.curve = curve;
      this.field = field;
      this.limbBits = limbBits;
    }
  }

  /** The largest limbs, all of one sign, make the largest columns. */
  @ParameterizedTest
  @EnumSource
  void theLargestOperandsStillMultiplyExactly(Kernel kernel) {
    use(kernel);
    for (int i = 0; i < 2000; i++) {
      BigInteger pattern = ZERO;
      for (int bit = 0; bit < p.bitLength(); bit += limbBits) {
        int top = kernel == Kernel.P256_IN_32_BITS ? limbBits - 1 : limbBits;
        pattern =
            pattern
                .shiftLeft(limbBits)
                .add(ONE.shiftLeft(top).subtract(ONE).clearBit(random.nextInt(8)));
      }
      Residue large =
          field.of(pattern.mod(ONE.shiftLeft(p.bitLength())).clearBit(p.bitLength() - 8));
      large.setMultiple(i % 2 == 0 ? 3 : -3, large);
      BigInteger expected =
          value(large).pow(2).multiply(field.radix().modInverse(p)).subtract(value(large)).mod(p);
      Residue out = field.newResidue();
      field.square(out, large, large);
      assertThat(field.toBigInteger(out)).isEqualTo(expected);
      field.multiply(out, large, large, large);
      assertThat(field.toBigInteger(out)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @EnumSource
  void productsAgreeWithBigInteger(Kernel kernel) {
    use(kernel);
    List<Residue> reduced = new ArrayList<>(edges().stream().map(field::of).toList());
    BigInteger inverse = field.radix().modInverse(p);
    for (int i = 0; i < 20_000; i++) {
      Residue a = operand(reduced);
      Residue b = operand(reduced);
      Residue less = operand(reduced);
      BigInteger product = value(a).multiply(value(i % 2 == 0 ? b : a)).multiply(inverse);
      BigInteger expected = product.subtract(value(less)).mod(p);
      Residue out = List.of(a, b, less, field.newResidue()).get(i / 2 % 4);
      if (i % 2 == 0) {
        field.multiply(out, a, b, less);
      } else {
        field.square(out, a, less);
      }
      assertThat(field.toBigInteger(out)).isEqualTo(expected);
      assertThat(value(out).abs().multiply(BigInteger.valueOf(100)))
          .isLessThan(p.multiply(BigInteger.valueOf(51)));
      if (i % 64 == 0) {
        reduced.add(out);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void tangentGapsAgreeWithBigInteger(Kernel kernel) {
    use(kernel);
    List<Residue> reduced = new ArrayList<>(edges().stream().map(field::of).toList());
    BigInteger inverse = field.radix().modInverse(p);
    BigInteger three = BigInteger.valueOf(3);
    for (int i = 0; i < 10_000; i++) {
      Residue[] in =
          random.ints(4, 0, reduced.size()).mapToObj(reduced::get).toArray(Residue[]::new);
      Residue twice = field.newResidue();
      twice.setMultiple(i % 2 == 0 ? 2 : -2, in[1]);
      Residue out = field.newResidue();
      field.tangentGap(out, in[0], twice, in[2], in[3]);
      BigInteger products =
          value(in[0]).multiply(value(twice)).subtract(value(in[2]).pow(2).multiply(three));
      assertThat(field.toBigInteger(out))
          .isEqualTo(products.multiply(inverse).add(value(in[3]).multiply(three)).mod(p));
      if (i % 32 == 0) {
        reduced.add(out);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void zeroIsEveryMultipleOfThePrimeAndNothingElse(Kernel kernel) {
    use(kernel);
    for (BigInteger edge : edges()) {
      for (int multiple = -2; multiple <= 2; multiple++) {
        Residue sum = field.of(edge);
        sum.setSum(sum, field.of(p.subtract(edge)));
        sum.setMultiple(multiple, sum);
        assertThat(field.isZero(sum)).isTrue();
        BigInteger gap = ONE.shiftLeft(random.nextInt(p.bitLength()));
        sum.setDifference(sum, field.of(gap));
        assertThat(field.isZero(sum)).isFalse();
      }
      assertThat(field.isZero(field.of(edge))).isEqualTo(edge.signum() == 0);
    }
  }

  @ParameterizedTest
  @EnumSource
  void onlyNumbersBelowThePrimeAreRead(Kernel kernel) {
    use(kernel);
    for (BigInteger edge : edges()) {
      Residue read = field.newResidue();
      assertThat(field.read(read, curve.bytes(ONE, edge), curve.size)).isTrue();
      assertThat(value(read)).isEqualTo(edge);
      if (edge.add(p).bitLength() == p.bitLength()) {
        assertThat(field.read(read, curve.bytes(edge.add(p)), 0)).isFalse();
      }
    }
  }

  private void use(Kernel kernel) {
    field = kernel.field;
    limbBits = kernel.limbBits;
    curve = kernel.curve;
    p = curve.p;
    assertThat(field.prime()).isEqualTo(p);
  }

  /** Returns numbers around every limb's edge, and numbers whose limbs are all full or empty. */
  private List<BigInteger> edges() {
    List<BigInteger> edges = new ArrayList<>(List.of(ZERO, p.shiftRight(1)));
    for (int bit = 0; bit < p.bitLength(); bit += 4) {
      BigInteger power = ONE.shiftLeft(bit);
      edges.addAll(List.of(power, power.subtract(ONE), p.subtract(power)));
    }
    BigInteger full = ONE.shiftLeft(limbBits).subtract(ONE);
    for (int i = 0; i < 256; i++) {
      BigInteger pattern = ZERO;
      for (int limb = 0; limb < 11; limb++) {
        pattern = pattern.shiftLeft(limbBits).add((i >> limb % 8 & 1) == 1 ? full : ZERO);
      }
      edges.add(pattern.mod(ONE.shiftLeft(p.bitLength())).min(p.subtract(ONE)));
      edges.add(new BigInteger(p.bitLength(), random).mod(p));
    }
    return edges;
  }

  /**
   * Returns a sum of up to three reduced numbers. Three times one of them has the largest limbs.
   */
  private Residue operand(List<Residue> reduced) {
    Residue sum = field.newResidue();
    int first = random.nextInt(7) - 3;
    sum.setMultiple(first, reduced.get(random.nextInt(reduced.size())));
    for (int i = Math.abs(first); i < 3; i++) {
      sum.setDifference(sum, reduced.get(random.nextInt(reduced.size())));
    }
    return sum;
  }

  private BigInteger value(Residue number) {
    long[] limbs = field.limbs(number);
    BigInteger value = ZERO;
    for (int i = 0; i < limbs.length; i++) {
      value = value.add(BigInteger.valueOf(limbs[i]).shiftLeft(i * limbBits));
    }
    return value;
  }
}
