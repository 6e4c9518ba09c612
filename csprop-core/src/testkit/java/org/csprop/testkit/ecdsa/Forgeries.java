package org.csprop.testkit.ecdsa;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.csprop.testkit.ecdsa.PlainCurve.THREE;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bouncycastle.util.Pack;
import org.csprop.rsa.Hash;
import org.csprop.testkit.ecdsa.PlainCurve.Point;
import org.csprop.testkit.ecdsa.PlainSum.Kind;
import org.csprop.testkit.ecdsa.PlainSum.Line;
import org.csprop.testkit.ecdsa.ReferenceChecker.Rule;

/** For each rule of the check, a proof that would pass without it. Many choose their own key. */
public final class Forgeries {
  private static final byte[] DIGEST = Hash.SHA256.digest(new byte[] {'f', 'o', 'r', 'g', 'e'});
  private static final Lie NO_LIE = line -> Optional.empty();

  private final List<Forgery> made = new ArrayList<>();
  private final PlainCurve curve;
  private final Point target;

  /** A key whose secret no forgery uses, and a point to serve as R. */
  private final Point victim;

  private final Point point;

  /** Gives a false slope for a line that suits it. A proof tells its lie once. */
  private interface Lie extends Function<Line, Optional<BigInteger>> {}

  private record Proof(byte[] bytes, Point sum) {}

  private Forgeries(PlainCurve curve) {
    this.curve = curve;
    target = curve.target();
    victim = curve.firstFrom(curve.truncated(DIGEST));
    point = curve.times(TEN);
  }

  /** Returns those of both curves. */
  public static List<Forgery> all() {
    List<Forgery> all = new ArrayList<>();
    for (PlainCurve curve : PlainCurve.values()) {
      Forgeries forgeries = new Forgeries(curve);
      forgeries.addScalarsOutOfRange();
      forgeries.addTruncatedScalars();
      forgeries.addPointOffTheCurve();
      forgeries.addKeyOffTheCurve();
      forgeries.addZeroRun();
      forgeries.addFalseSlopes();
      forgeries.addWrongEnds();
      forgeries.addUnreducedNumbers();
      forgeries.addFraming();
      all.addAll(forgeries.made);
    }
    return all;
  }

  private void addScalarsOutOfRange() {
    Signed any = new Signed(curve, victim, DIGEST, point.x(), TEN);
    forge("t = 0", Rule.MULTIPLIER_IN_RANGE, any, ZERO, point.y(), NO_LIE);
    forge("t = n", Rule.MULTIPLIER_IN_RANGE, any, curve.n, point.y(), NO_LIE);
    BigInteger t = curve.ratio(ONE, point.x());
    forge("s = 0", Rule.SIGNATURE_IN_RANGE, cancelling(ZERO), t, point.y(), NO_LIE);

    Signed valid = Signed.withPoint(curve, DIGEST, point, TEN);
    Signed longS = new Signed(curve, valid.key(), DIGEST, valid.r(), TEN.add(curve.n));
    forge("s + n", Rule.SIGNATURE_IN_RANGE, longS, multiplier(valid), point.y(), NO_LIE);
    Signed large = Signed.withLargeX(curve, DIGEST);
    Point far = curve.firstFrom(large.r().add(curve.n));
    Signed longR = new Signed(curve, large.key(), DIGEST, far.x(), large.s());
    forge("r + n", Rule.SIGNATURE_IN_RANGE, longR, multiplier(large), far.y(), NO_LIE);
  }

  /** A w that is cut down to 0 drops the key from the equation, so this forges under any key. */
  private void addTruncatedScalars() {
    BigInteger limit = ONE.shiftLeft(curve.half);
    for (BigInteger k = TWO; ; k = k.add(ONE)) {
      Point r = curve.times(k);
      BigInteger s = curve.ratio(curve.truncated(DIGEST), k);
      BigInteger t = multiplier(curve.ratio(r.x(), limit), s);
      if (PlainSum.scaled(curve, t, r.x()).mod(limit).signum() == 0) {
        Signed signed = new Signed(curve, victim, DIGEST, r.x(), s);
        forgeWithEitherSign("a long w", signed, t, r.y());
        break;
      }
    }
    Signed signed = cancelling(limit.multiply(point.x()).mod(curve.n));
    forgeWithEitherSign("v = 2^h", signed, curve.ratio(ONE, point.x()), point.y());
  }

  /** A checker may cut down either a scalar or its distance from the order. */
  private void forgeWithEitherSign(String name, Signed signed, BigInteger t, BigInteger y) {
    forge(name, Rule.SHORT_SCALARS, signed, t, y, NO_LIE);
    forge(name + ", negated", Rule.SHORT_SCALARS, signed, curve.n.subtract(t), y, NO_LIE);
  }

  /** With w = −v = 1 the last line adds R. From −X, one with m² = r + 2x ends at X. */
  private void addPointOffTheCurve() {
    Point last = endingFromMinusX();
    BigInteger t = curve.ratio(ONE, last.x());
    BigInteger g = PlainSum.generatorScalar(curve, DIGEST, t);
    Point key = curve.combine(g.negate(), ONE.negate(), target);
    Signed signed = new Signed(curve, key, DIGEST, last.x(), curve.n.subtract(last.x()));
    forge("R off the curve", Rule.POINT_ON_CURVE, signed, t, last.y(), NO_LIE);
  }

  /** With w = 1 and v = 2 the last line adds Q. The digest makes g·G − 2R into −X. */
  private void addKeyOffTheCurve() {
    BigInteger shift = ONE.shiftLeft(curve.half / 2);
    BigInteger z = TEN.subtract(shift).shiftLeft(1).multiply(point.x()).mod(curve.n);
    BigInteger s = point.x().shiftLeft(1).mod(curve.n);
    Signed signed = new Signed(curve, endingFromMinusX(), curve.bytes(z), point.x(), s);
    BigInteger t = curve.ratio(ONE, point.x());
    forge("Q off the curve", Rule.KEY_ON_CURVE, signed, t, point.y(), NO_LIE);
  }

  /** The key makes the sum R just as R is added. The slope √(3x) gives −R, which doubles to X. */
  private void addZeroRun() {
    int doublings = 0;
    Point r = curve.negate(target);
    while (curve.root(THREE.multiply(r.x())).isEmpty()) {
      doublings++;
      r = curve.times(ONE.shiftLeft(curve.half / 2 - doublings).negate());
    }
    BigInteger step = ONE.shiftLeft(doublings);
    for (BigInteger odd = ONE; ; odd = odd.add(TWO)) {
      BigInteger t = curve.ratio(odd.multiply(step), r.x());
      BigInteger g = PlainSum.generatorScalar(curve, DIGEST, t);
      if (g.or(g.shiftRight(curve.half)).mod(step).signum() == 0) {
        Point key =
            curve.combine(curve.ratio(g.divide(step).negate(), odd), curve.ratio(ONE, odd), r);
        Signed signed = new Signed(curve, key, DIGEST, r.x(), curve.ratio(step.negate(), t));
        Lie lie = line -> line.run().signum() == 0 ? reflecting(line) : Optional.empty();
        forge("a zero run", Rule.RUN_NOT_ZERO, signed, t, r.y(), lie);
        return;
      }
    }
  }

  /** Each lie keeps the sum on the curve, and the key makes up the difference. */
  private void addFalseSlopes() {
    endAt(target, "a false tangent", Rule.TRUE_TANGENT, only(Kind.TANGENT, this::reflecting));
    endAt(target, "a false chord", Rule.TRUE_CHORD, only(Kind.CHORD, this::subtracting));
    endAt(target, "a false m₂", Rule.TRUE_SECOND_SLOPE, only(Kind.SECOND, this::subtracting));
  }

  private void addWrongEnds() {
    endAt(curve.negate(target), "a sum of −X", Rule.SAME_Y, NO_LIE);
    // The other roots of x³ − 3x + b = y², which only P-256 has at X's y.
    curve
        .root(BigInteger.valueOf(12).subtract(THREE.multiply(target.x().pow(2))))
        .map(root -> new Point(curve.divide(root.subtract(target.x()), TWO), target.y()))
        .ifPresent(beside -> endAt(beside, "a sum with X's y", Rule.SAME_X, NO_LIE));
  }

  /** Only a small number still fits its bytes with p added, so these points were solved for. */
  private void addUnreducedNumbers() {
    boolean isP256 = curve == PlainCurve.P256;
    Point low =
        isP256
            ? solved("d7325d7646cd60d80a92738ceb345f844cffaf35841022cab176f692de8de1d7")
            : solved(
                "2261b2bf605c22f2f3aef6338719b2c486388ad5240719a5"
                    + "257315969ef01ba27f0a104c89704773a81fdabee6ab5c78");
    Signed signed = Signed.withPoint(curve, DIGEST, low, TEN);
    byte[] proof = prove(signed, multiplier(signed), low.y(), NO_LIE).bytes;
    made.add(new Forgery("y + p", Rule.POINT_BELOW_PRIME, signed, raised(proof, 1), true));
    Point left = curve.firstFrom(ZERO);
    addUnreducedKey("Q's x + p", left, new Point(left.x().add(curve.p), left.y()));
    addUnreducedKey("Q's y + p", low, new Point(low.x(), low.y().add(curve.p)));

    Point flat =
        isP256
            ? solved("d801c789947d00ed6c45d8b17d693d5d29b4e1402b946ee22033f7fedd8570da")
            : solved(
                "0bd274e440b62021c8c592583721852555a92a7fbc7f2db8"
                    + "a3d0fe1aafcd70731f47054771deea540c35212dbc8ec1fa");
    Line tangent = new Line(Kind.TANGENT, flat, flat);
    flat = curve.divide(tangent.rise(), tangent.run()).bitLength() < 8 ? flat : curve.negate(flat);
    signed = Signed.withPoint(curve, DIGEST, flat, TEN);
    proof = prove(signed, multiplier(signed), flat.y(), NO_LIE).bytes;
    int tangentOfR = 2 + PlainSum.TABLE_LINES / 2;
    made.add(new Forgery("m + p", Rule.SLOPE_BELOW_PRIME, signed, raised(proof, tangentOfR), true));
  }

  private void addUnreducedKey(String name, Point key, Point unreduced) {
    Point r = curve.combine(THREE, TEN, key);
    BigInteger s = curve.ratio(r.x(), TEN);
    Signed signed =
        new Signed(curve, unreduced, curve.bytes(THREE.multiply(s).mod(curve.n)), r.x(), s);
    forge(name, Rule.KEY_BELOW_PRIME, signed, multiplier(signed), r.y(), NO_LIE);
  }

  private void addFraming() {
    Signed signed = Signed.withPoint(curve, DIGEST, point, TEN);
    byte[] proof = prove(signed, multiplier(signed), point.y(), NO_LIE).bytes;
    for (int extra : new int[] {1, curve.size}) {
      byte[] longer = Arrays.copyOf(proof, proof.length + extra);
      made.add(new Forgery(extra + " more bytes", Rule.NONE_LEFT_OVER, signed, longer, true));
    }
    for (int at : new int[] {0, 3, 7}) {
      byte[] renamed = proof.clone();
      renamed[at] ^= 15;
      made.add(new Forgery("header byte " + at, Rule.HEADER, signed, renamed, true));
    }
  }

  /** With w = 1 the key is added once and last, so moving it moves the sum by as much. */
  private void endAt(Point end, String name, Rule rule, Lie lie) {
    BigInteger t = curve.ratio(ONE, point.x());
    Signed trial = new Signed(curve, victim, DIGEST, point.x(), curve.ratio(TEN, t));
    Point gap = curve.add(end, curve.negate(prove(trial, t, point.y(), lie).sum));
    forge(name, rule, trial.withKey(curve.add(victim, gap)), t, point.y(), lie);
  }

  private void forge(String name, Rule rule, Signed signed, BigInteger t, BigInteger y, Lie lie) {
    made.add(new Forgery(name, rule, signed, prove(signed, t, y, lie).bytes, false));
  }

  private Proof prove(Signed signed, BigInteger t, BigInteger y, Lie lie) {
    List<BigInteger> slopes = new ArrayList<>();
    List<BigInteger> lies = new ArrayList<>();
    PlainSum.Slopes recording =
        line -> {
          boolean mayLie = lies.isEmpty() && slopes.size() >= PlainSum.TABLE_LINES;
          Optional<BigInteger> told = mayLie ? lie.apply(line) : Optional.empty();
          told.ifPresent(lies::add);
          slopes.add(told.orElseGet(() -> curve.divide(line.rise(), line.run())));
          return slopes.get(slopes.size() - 1);
        };
    Point sum = new PlainSum(curve, recording).of(signed, t, y);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(Pack.longToBigEndian(ReferenceChecker.header(curve)));
    out.writeBytes(curve.bytes(t, y));
    out.writeBytes(curve.bytes(slopes.toArray(BigInteger[]::new)));
    return new Proof(out.toByteArray(), sum);
  }

  /** Returns a signature under the key for which z·G + r·Q is infinity. */
  private Signed cancelling(BigInteger s) {
    Point key = curve.times(curve.ratio(curve.truncated(DIGEST).negate(), point.x()));
    return new Signed(curve, key, DIGEST, point.x(), s);
  }

  /** Returns two numbers off the curve that the formulas add to −X to give X. */
  private Point endingFromMinusX() {
    BigInteger x = TEN.pow(2).subtract(target.x().shiftLeft(1)).mod(curve.p);
    return new Point(x, TEN.multiply(x.subtract(target.x())).subtract(target.y()).mod(curve.p));
  }

  /** Returns the slope that turns A + A into −A. */
  private Optional<BigInteger> reflecting(Line line) {
    return curve.root(THREE.multiply(line.from().x()));
  }

  /** Returns the slope that turns A + P into A − P. */
  private Optional<BigInteger> subtracting(Line line) {
    Line mirrored = new Line(line.kind(), line.from(), curve.negate(line.to()));
    return Optional.of(curve.divide(mirrored.rise(), mirrored.run()));
  }

  private static Lie only(Kind kind, Lie lie) {
    return line -> line.kind() == kind ? lie.apply(line) : Optional.empty();
  }

  /** Returns the point at this x that has the smaller y. */
  private Point solved(String x) {
    Point either = curve.at(new BigInteger(x, 16)).orElseThrow();
    return Stream.of(either, curve.negate(either))
        .min((a, b) -> a.y().compareTo(b.y()))
        .orElseThrow();
  }

  private byte[] raised(byte[] proof, int index) {
    int at = Long.BYTES + index * curve.size;
    byte[] number = curve.bytes(new BigInteger(1, proof, at, curve.size).add(curve.p));
    System.arraycopy(number, 0, proof, at, curve.size);
    return proof;
  }

  private BigInteger multiplier(Signed signed) {
    return multiplier(signed.r(), signed.s());
  }

  /** Returns a t that makes both numbers short, by Euclid's algorithm. */
  private BigInteger multiplier(BigInteger r, BigInteger s) {
    BigInteger[] last = {curve.n, ZERO};
    BigInteger[] now = {curve.ratio(r, s), ONE};
    while (now[0].bitLength() > curve.half) {
      BigInteger quotient = last[0].divide(now[0]);
      BigInteger[] next = {last[0].mod(now[0]), last[1].subtract(quotient.multiply(now[1]))};
      last = now;
      now = next;
    }
    return curve.ratio(now[1], s);
  }
}
