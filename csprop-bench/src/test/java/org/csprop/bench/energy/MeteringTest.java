package org.csprop.bench.energy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.csprop.bench.rig.Label;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A machine that idles at 2 W, and holds three workloads at 3, 4 and 5 W. */
class MeteringTest {
  private static final double START = 1_800_000_000;
  private static final Schedule SCHEDULE =
      new Schedule(
          Map.of(), START, START + 165, List.of(hold(15, 100), hold(75, 1000), hold(120, 10_000)));

  @TempDir Path dir;

  @Test
  void aLogWithTheRightClockIsReadByIt() throws IOException {
    Energy energy = meter(log(START, -100, 200, MeteringTest::watts), null);

    assertThat(energy.method).contains("the log's clock", "100.0 s");
    assertRight(energy);
    assertRight(Energy.read(Files.write(dir.resolve("energy.json"), energy.toJson())));
    assertThat(new String(energy.toCsv(), UTF_8).lines()).hasSize(4);
  }

  /** A clock that is one hold and one rest ahead still has most holds on a busy spell. */
  @ParameterizedTest
  @ValueSource(doubles = {100, START + 3600, START + 45, START - 20})
  void aLogWithNoClockOrAWrongOneIsLinedUpByItsSteps(double clock) throws IOException {
    Energy energy = meter(log(clock, -100, 260, MeteringTest::watts), null);

    assertThat(energy.method).contains("the steps in power");
    assertRight(energy);
  }

  @Test
  void aFlatLogNeedsItsClockOrAnOffset() throws IOException {
    Path flat = log(100, -100, 200, time -> 2);
    assertThatThrownBy(() -> meter(flat, null)).hasMessageContaining("give --offset");
    assertThatThrownBy(() -> meter(flat, 150.0)).hasMessageContaining("not all in");

    assertThat(meter(flat, 100.0).uses.get(0).millijoules).isCloseTo(600, within(10.0));
    assertThat(meter(log(START, -100, 200, time -> 2), null).uses.get(0).millijoulesAboveIdle)
        .isCloseTo(0, within(10.0));
  }

  @Test
  void aLogThatMissesPartOfTheRunGivesNoFigure() throws IOException {
    assertThatThrownBy(() -> meter(log(START, 0, 120, MeteringTest::watts), null))
        .hasMessageContaining("covers 119 s, and the run took 165 s");

    Path holed = log(START, -10, 200, time -> time > 80 && time < 100 ? Double.NaN : watts(time));
    assertThatThrownBy(() -> meter(holed, null)).hasMessageContaining("too few rows");
  }

  private static void assertRight(Energy energy) {
    double[][] expected = {{900, 300}, {120, 60}, {15, 9}};
    for (int i = 0; i < expected.length; i++) {
      Energy.Use use = energy.uses.get(i);
      assertThat(use.millijoules / expected[i][0]).isCloseTo(1, within(0.02));
      assertThat(use.millijoulesAboveIdle / expected[i][1]).isCloseTo(1, within(0.05));
    }
  }

  /** Before the run comes a warm-up, which is as long as a hold and draws more than any. */
  private static double watts(double time) {
    for (int i = 0; i < SCHEDULE.holds.size(); i++) {
      if (START + time >= SCHEDULE.holds.get(i).start && START + time < SCHEDULE.holds.get(i).end) {
        return 3 + i;
      }
    }
    return time >= -30 && time < 0 ? 8 : 2;
  }

  private Path log(double clock, int from, int until, DoubleUnaryOperator power)
      throws IOException {
    Random noise = new Random(1);
    StringBuilder text = new StringBuilder("time,watts\n");
    for (int time = from; time < until; time++) {
      double watts = power.applyAsDouble(time) + noise.nextGaussian() / 30;
      if (!Double.isNaN(watts)) {
        text.append(String.format(Locale.ROOT, "%.0f,%.2f%n", clock + time, watts));
      }
    }
    return Files.writeString(dir.resolve("log.csv"), text);
  }

  private static Energy meter(Path log, Double offset) throws IOException {
    return Metering.of(SCHEDULE, log, null, null, offset);
  }

  private static Schedule.Hold hold(double start, long operations) {
    Label label = new Label("dnssec", "replayed", 2048, "row" + operations, 0);
    return new Schedule.Hold(label, START + start, START + start + 30, operations);
  }
}
