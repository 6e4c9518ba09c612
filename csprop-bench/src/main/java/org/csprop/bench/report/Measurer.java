package org.csprop.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.csprop.bench.results.JsonFile;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Row;
import org.csprop.bench.rig.Ports;
import org.csprop.bench.rig.Workloads;
import org.csprop.ops.Printable;

/** Times one subject in a JVM of its own, and passes the rows back as JSON. */
final class Measurer {
  private Measurer() {}

  /**
   * Takes the subject, the profile, the scale of its times, how long to warm the servers up for,
   * and the gateway if there is one.
   */
  public static void main(String[] args) {
    EvaluationSubject subject = EvaluationSubject.valueOf(args[0]);
    Profile profile = Profile.valueOf(args[1]);
    double scale = Double.parseDouble(args[2]);
    Workloads rows = new Workloads(subject.toString());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> close(rows)));
    new Thread(
            () -> {
              Child.awaitParent();
              System.exit(1);
            })
        .start();
    try {
      subject.addTo(rows, Stream.of(args).skip(4).findAny().map(GatewayOption::parse));
      new Timetable(rows.live()).warmUp(Duration.parse(args[3]));
      List<Row> measured =
          new Timetable(rows.all())
              .measure(profile, subject.warmup(profile, scale), subject.measured(scale));
      System.out.println(JsonFile.GSON.toJson(measured));
      System.exit(0);
    } catch (Exception | Error e) {
      System.out.println(Printable.of(e));
      System.exit(1);
    }
  }

  /** Calls {@code tick} about once a second while it waits. */
  static List<Row> run(
      EvaluationSubject subject,
      Jvm jvm,
      double scale,
      Duration serversWarmup,
      Optional<Ports> gateway,
      Runnable tick)
      throws IOException, InterruptedException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                subject.name(),
                jvm.profile.name(),
                String.valueOf(scale),
                serversWarmup.toString()));
    gateway.ifPresent(ports -> arguments.add(ports.toString()));
    try (Child child = new Child(Measurer.class, jvm, arguments)) {
      FutureTask<byte[]> output = new FutureTask<>(child.process.getInputStream()::readAllBytes);
      new Thread(output).start();
      while (!child.process.waitFor(1, TimeUnit.SECONDS)) {
        tick.run();
      }
      // A JVM prints its own notices on stdout, before ours.
      String last =
          new String(output.get(), UTF_8)
              .lines()
              .reduce("it said nothing", (earlier, later) -> later);
      if (child.process.exitValue() != 0) {
        throw new IOException("measuring " + subject + " failed: " + last);
      }
      return List.of(JsonFile.GSON.fromJson(last, Row[].class));
    } catch (ExecutionException e) {
      throw new IOException("cannot read from the measuring JVM", e);
    }
  }

  private static void close(Workloads rows) {
    try {
      rows.close();
    } catch (IOException e) {
      System.err.println("warning: " + Printable.of(e));
    }
  }
}
