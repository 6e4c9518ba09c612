package org.csprop.aq;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.ref.Reference;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.bouncycastle.math.ec.FixedPointUtil;
import org.csprop.bench.rig.Workload;
import org.csprop.bench.rig.Workloads;
import org.openjdk.jmh.annotations.Benchmark;

/** The rows of {@link Senders}, with what each stores and sends. */
public final class AqRows {
  /** The group of what is built once. Its rows have no baseline. */
  public static final String SET_UP = "built once";

  private static final int COPIES = 3;

  /** Each family's baseline, and then the pattern of its rows. */
  private static final List<List<String>> FAMILIES =
      List.of(
          List.of("ecdhCertified", "aq.*"),
          List.of("echmqvCertified", "echmqv.*"),
          List.of("eciesCertified", "ecies.*"),
          List.of("signcryptionCertified", "signcryption.*"));

  private AqRows() {}

  /** Adds a group for each family in each setting, named like {@code AqBench, eciesCertified}. */
  public static void addTo(Workloads rows) throws Exception {
    Senders first = new AqBench();
    for (Senders setting : List.of(first, new AqRepeatBench(), new AqUnsafePaperBench())) {
      setting.provision();
      Map<String, Integer> tables =
          Map.of(
              ".*Dbpv", heapKib(() -> DbpvTable.build(setting.known, setting.random)),
              ".*Bpv", heapKib(() -> BpvTable.build(setting.known.own, setting.random)),
              "(ecies|signcryption)AqComb",
                  heapKib(
                      () -> FixedPointUtil.precompute(setting.known.peer.key.twice().normalize())));
      for (List<String> family : FAMILIES) {
        String baseline = family.get(0);
        Workloads.Group group = rows.group(setting.getClass().getSimpleName() + ", " + baseline, 0);
        add(group, setting, Senders.class.getMethod(baseline), tables);
        for (Method row : rows()) {
          if (row.getName().matches(family.get(1)) && !row.getName().equals(baseline)) {
            add(group, setting, row, tables);
          }
        }
      }
    }
    addSetUp(rows.group(SET_UP, 0), first);
  }

  /** Returns the benchmarks in the order of their names. */
  static List<Method> rows() {
    return Arrays.stream(Senders.class.getMethods())
        .filter(method -> method.isAnnotationPresent(Benchmark.class))
        .sorted(Comparator.comparing(Method::getName))
        .collect(Collectors.toList());
  }

  private static void add(
      Workloads.Group group, Senders setting, Method row, Map<String, Integer> tables)
      throws Exception {
    String name = row.getName();
    Callable<?> call = () -> row.invoke(setting);
    byte[] credential = name.matches("(?i).*aq.*") ? setting.identity : setting.certificate;
    group
        .add(name, 0, call)
        .size(Workload.BYTES, ((byte[]) call.call()).length)
        .size(Workload.CREDENTIAL_BYTES, credential.length)
        .size(
            Workload.TABLE_KIB,
            tables.entrySet().stream()
                .filter(table -> name.matches(table.getKey()))
                .mapToInt(Map.Entry::getValue)
                .sum());
  }

  private static void addSetUp(Workloads.Group group, Senders setting) {
    Pairing pairing = setting.known;
    Callable<Peer> derive = () -> pairing.own.authority().peer("receiver", setting.identity);
    group.add("BPV table", 0, () -> BpvTable.build(pairing.own, setting.random));
    group.add(
        "DBPV table, with the receiver's key",
        0,
        () -> DbpvTable.build(pairing.own.pairWith(derive.call()), setting.random));
    group.add(
        "Comb, with the receiver's key", 0, () -> FixedPointUtil.precompute(derive.call().key));
  }

  /** Returns what the heap grows by for each of a few copies. */
  private static int heapKib(Callable<?> make) throws Exception {
    Object[] kept = new Object[COPIES];
    long before = liveBytes();
    for (int i = 0; i < kept.length; i++) {
      kept[i] = make.call();
    }
    try {
      return (int) Math.round((liveBytes() - before) / 1024.0 / kept.length);
    } finally {
      Reference.reachabilityFence(kept);
    }
  }

  private static long liveBytes() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
