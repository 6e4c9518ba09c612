"""Looks up distinct names through the daemon, checks every answer, and watches both heaps."""

import time

from client import NOERROR, NXDOMAIN, SERVFAIL, Case, look_up
from lab import NO_DEAD_OBJECTS, Lab, Server
from programs import JAVA_BIN, run
from zones import BUCKETS, address

WINDOW = 16

#: How far the last sample may be above the first.
MAX_HEAP_GROWTH_MIB = 1.0
MAX_RESIDENT_GROWTH = 1.1


def case(i: int) -> Case:
    """Of twenty names, one is forged, two do not exist, two are unsigned and the rest signed."""
    bucket = i // 20 % BUCKETS
    kind = i % 20
    if kind == 0:
        return f"n{i}.forged.e65537", (SERVFAIL, False, b"")
    if kind < 3:
        return f"n{i}.e65537", (NXDOMAIN, True, b"")
    if kind < 5:
        return f"n{i}.{bucket}.plain", (NOERROR, False, address(bucket))
    return signed_case(i)


def signed_case(i: int) -> Case:
    bucket = i // 20 % BUCKETS
    return f"n{i}.{bucket}.{'e65537' if i % 2 else 'e65541'}", (NOERROR, True, address(bucket))


def sample(server: Server) -> tuple[float, float]:
    """Returns the live heap and the resident set, in MiB."""
    resident = server.memory_mib("VmRSS")
    # This collects all garbage first, and its last line has the total.
    histogram = run(JAVA_BIN + "jcmd", str(server.pid), "GC.class_histogram")
    return int(histogram.split()[-1]) / 2**20, resident


def distinct_names(lab: Lab, nsd: Server, names: int) -> bool:
    """Tells whether memory was flat from the first tenth on, and every answer right."""
    print("\n| Distinct names | Daemon's heap | resident | Gateway's heap | resident ", end="")
    print("| Lookups a second | Wrong |\n|---|---|---|---|---|---|---|")
    samples = []
    wrong = 0
    command = lab.release.daemon(NO_DEAD_OBJECTS)
    with lab.gateway(nsd) as gateway, lab.daemon(gateway, command) as daemon:
        for tenth in range(10):
            numbers = range(names * tenth // 10, names * (tenth + 1) // 10)
            start = time.monotonic()
            wrong += look_up(daemon.port, map(case, numbers), WINDOW)
            rate = len(numbers) / (time.monotonic() - start)
            samples.append([sample(daemon), sample(gateway)])
            sizes = " | ".join(f"{heap:.1f} MiB | {rss:.0f} MiB" for heap, rss in samples[-1])
            print(f"| {numbers.stop:,} | {sizes} | {rate:,.0f} | {wrong} |", flush=True)
    return wrong == 0 and all(
        heap <= first_heap + MAX_HEAP_GROWTH_MIB and rss <= first_rss * MAX_RESIDENT_GROWTH
        for (first_heap, first_rss), (heap, rss) in zip(samples[0], samples[-1], strict=True)
    )
