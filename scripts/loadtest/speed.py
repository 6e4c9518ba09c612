"""Rates by dnsperf: cached answers beside Unbound's, and proofs."""

import re
import statistics
import sys
from contextlib import ExitStack

from lab import Lab, Server
from programs import run
from zones import BUCKETS, EXPONENTS

TARGET_RATIOS = {"daemon": 0.9, "gateway": 0.7}
#: Option 65463, version 1, and the request for a witness with a least e_low of 3.
WITNESS_OPTION = "65463:010200000000000003"


def dnsperf(lab: Lab, server: Server, file: str, *options: str) -> dict[str, float]:
    """Returns the replies a second, the server's CPU microseconds for each, and their size."""
    before = server.cpu_seconds()
    target = ("-s", "127.0.0.1", "-p", str(server.port), "-d", file)
    report = run("dnsperf", *target, *options, cwd=lab.dir)
    cpu = server.cpu_seconds() - before

    def figure(label: str) -> float:
        found = re.search(label + r"\s+([\d.]+)", report)
        return float(found[1]) if found else 0

    completed = figure("Queries completed:")
    if not completed or figure("NOERROR") != completed:
        raise RuntimeError(f"not every reply was NOERROR:\n{report}")
    return {
        "rate": figure("Queries per second:"),
        "cpu": 1e6 * cpu / completed,
        "size": figure(", response"),
        "completed": completed,
        "lost": figure("Queries lost:"),
    }


def cached_answers(lab: Lab, nsd: Server, seconds: int, rounds: int) -> list[str]:
    """Loads the servers by turns, since a machine's speed drifts. Returns the missed targets."""
    names = (f"h{k}.{zone} A\n" for zone in EXPONENTS for k in range(BUCKETS))
    (lab.dir / "cached").write_text("".join(names))
    with ExitStack() as stack:
        gateway = stack.enter_context(lab.gateway(nsd))
        servers = {
            "Unbound, 1 thread": stack.enter_context(lab.unbound(nsd, 1, lab.release)),
            "Unbound, 2 threads": stack.enter_context(lab.unbound(nsd, 2, lab.release)),
            "daemon": stack.enter_context(lab.daemon(gateway, lab.release.daemon())),
            "gateway": gateway,
        }
        runs: dict[str, list[dict[str, float]]] = {name: [] for name in servers}
        load = ("-l", str(seconds), "-c", "8")
        for server in servers.values():
            dnsperf(lab, server, "cached", "-n", "1", "-q", "8")
            dnsperf(lab, server, "cached", *load)
        for number in range(rounds):
            print(f"cached answers: round {number + 1} of {rounds}", file=sys.stderr)
            for name, server in servers.items():
                runs[name].append(dnsperf(lab, server, "cached", *load))

    rates = {name: statistics.median(r["rate"] for r in runs[name]) for name in runs}
    peer = max(rate for name, rate in rates.items() if name.startswith("Unbound"))
    print("\n| Cached answers | A second | Range | Of Unbound's best | CPU each, µs | Lost |")
    print("|---|---|---|---|---|---|")
    for name, rate in rates.items():
        each = [r["rate"] for r in runs[name]]
        cpu = statistics.median(r["cpu"] for r in runs[name])
        lost = sum(r["lost"] for r in runs[name])
        spread = f"{min(each):,.0f} to {max(each):,.0f}"
        print(f"| {name} | {rate:,.0f} | {spread} | {rate / peer:.2f} | {cpu:.1f} | {lost:.0f} |")
    return [
        f"the {name}'s cached answers at {target} of Unbound's rate"
        for name, target in TARGET_RATIOS.items()
        if rates[name] < target * peer
    ]


def proofs(lab: Lab, nsd: Server, seconds: int, rounds: int) -> None:
    """Asks over TCP for one RSA-2048 witness in each reply."""
    load = ("-m", "tcp", "-D", "-E", WITNESS_OPTION, "-l", str(seconds), "-c", "8", "-q", "32")
    fresh_series = 'csprop_dns_proofs_total{result="fresh"}'
    print("\n| Proofs | Fresh, a second | Cached, a second | Reply, bytes |\n|---|---|---|---|")
    with lab.gateway(nsd, "--proof-cache=0") as fresh, lab.gateway(nsd) as cached:
        for zone, exponent in EXPONENTS.items():
            print(f"proofs: e = {exponent}", file=sys.stderr)
            # Distinct signatures, so that merging cannot pass one proof off as several.
            (lab.dir / zone).write_text("".join(f"h{k}.{zone} A\n" for k in range(BUCKETS)))
            made, kept = [], []
            for _ in range(1 + rounds):
                before = fresh.metric(fresh_series)
                last = dnsperf(lab, fresh, zone, *load)
                share = (fresh.metric(fresh_series) - before) / last["completed"]
                made.append(last["rate"] * min(1, share))
                kept.append(dnsperf(lab, cached, zone, *load))
            if kept[-1]["size"] < last["size"] - 1:
                raise RuntimeError("cached replies came without their proofs")
            reused = statistics.median(r["rate"] for r in kept[1:])
            row = f"{statistics.median(made[1:]):,.0f} | {reused:,.0f} | {last['size']:,.0f}"
            print(f"| e = {exponent} | {row} |")
