"""The CPU that a whole process spends on a name that it has not cached, beside its peers."""

import statistics
import sys
from collections.abc import Iterator
from contextlib import ExitStack

from client import NOERROR, Case, look_up
from lab import Lab, Server
from programs import Installation
from zones import CHAINS, address

FIRST = 100
WARM_UP = 1000
BATCH = 100
TURNS_IN_A_ROUND = 3
KINDS = {"new zone": "h0.z{}.{}", "known zone": "h{}.known.{}"}
LABELS = {"p256": "P-256", "rsa": "RSA"}

#: The most of Unbound's CPU that the warm daemon should take, for each of the KINDS.
TARGETS = {
    ("native", "p256"): (0.8, 1.0),
    ("native", "rsa"): (0.6, 1.0),
    ("i386", "p256"): (0.6, 0.8),
}


def names_needed(rounds: int) -> int:
    return FIRST + WARM_UP + rounds * TURNS_IN_A_ROUND * BATCH


def cases(chain: str, kind: str, numbers: range) -> Iterator[Case]:
    for k in numbers:
        yield KINDS[kind].format(k, chain), (NOERROR, True, address(0 if kind == "new zone" else k))


def cost(server: Server, chain: str, kind: str, numbers: range) -> float:
    """Asks one name at a time, and returns the server's CPU microseconds for each."""
    before = server.cpu_seconds()
    if look_up(server.port, cases(chain, kind, numbers), 1):
        raise RuntimeError(f"a wrong answer came for a name in a {kind} under {chain}")
    return 1e6 * (server.cpu_seconds() - before) / len(numbers)


def measure(
    lab: Lab, gateway: Server, device: Installation, profile: str, rounds: int
) -> list[str]:
    """Returns the targets that were missed."""
    print(f"\n| CPU for a lookup, {profile}, µs | Daemon | Unbound | dnsmasq ", end="")
    print("| Of Unbound's | Range | Target | With no proofs |\n|---|--:|--:|--:|--:|---|--:|--:|")
    missed = []
    for chain in CHAINS:
        print(f"uncached lookups: {profile}, {chain}", file=sys.stderr)
        with ExitStack() as stack:
            servers = [
                stack.enter_context(lab.daemon(gateway, device.daemon())),
                stack.enter_context(lab.unbound(gateway, 1, device)),
                stack.enter_context(lab.dnsmasq(gateway, device)),
                stack.enter_context(lab.daemon(gateway, device.daemon(), "--check=full")),
            ]
            first = [cost(server, chain, "new zone", range(FIRST)) for server in servers]
            _row(f"{LABELS[chain]}, the first {FIRST} new zones", [first], None)
            for index, kind in enumerate(KINDS):
                for server in servers:
                    cost(server, chain, kind, range(FIRST, FIRST + WARM_UP))
                starts = range(FIRST + WARM_UP, names_needed(rounds), BATCH)
                turns = [
                    [cost(s, chain, kind, range(k, k + BATCH)) for s in servers] for k in starts
                ]
                target = TARGETS[profile, chain][index] if (profile, chain) in TARGETS else None
                if not _row(f"{LABELS[chain]}, {kind}", turns, target):
                    missed.append(f"{target} of Unbound's CPU: {profile}, {chain}, {kind}")
    return missed


def _row(label: str, turns: list[list[float]], target: float | None) -> bool:
    """Prints the medians, and tells whether the target is met."""
    daemon, unbound, dnsmasq, alone = (statistics.median(each) for each in zip(*turns, strict=True))
    ratios = [turn[0] / turn[1] for turn in turns]
    ratio = statistics.median(ratios)
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}" if len(turns) > 1 else ""
    print(f"| {label} | {daemon:,.0f} | {unbound:,.0f} | {dnsmasq:,.0f} | {ratio:.2f} ", end="")
    print(f"| {spread} | {target or ''} | {alone:,.0f} |", flush=True)
    return target is None or ratio <= target
