"""The programs in linux/: the command beside delv, and the module beside dnsmasq.

Their rows with no proofs ask Unbound, which sends neither a chain nor proofs.
"""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import footprint
import uncached
from lab import Lab, Server
from programs import PROJECT, Installation, run
from zones import CHAINS, address

COMPILERS = {"native": "g++", "i386": "i686-linux-gnu-g++"}
RUNS_IN_A_ROUND = 20
#: The most of delv's CPU, of memory in MB and of disk in kB, for the command.
COMMAND_TARGETS = (0.1, 3, 300)
#: The most of dnsmasq's CPU, for the module.
MODULE_TARGETS = {("i386", "p256"): 0.5}


def build(lab: Lab, profile: str) -> Path:
    print(f"building linux/: {profile}", file=sys.stderr)
    out = lab.dir / f"linux-{profile}"
    compiler = f"-DCMAKE_CXX_COMPILER={COMPILERS[profile]}"
    run("cmake", "-S", str(PROJECT / "linux"), "-B", str(out), compiler)
    run("cmake", "--build", str(out), "--target", "all", "resolve-names")
    return out


def command(lab: Lab, gateway: Server, built: Path, rounds: int) -> list[str]:
    """Measures whole processes in turn, and returns the targets that were missed."""
    program = built / "csprop-lookup"
    options = ["--config=/dev/null", "-a", "anchor.ds"]
    names = [f"h0.z{k}.p256" for k in range(rounds * RUNS_IN_A_ROUND)]
    with lab.unbound(gateway, 1, lab.release) as plain:
        ours, alone = ([str(program), f"@127.0.0.1:{s.port}", *options] for s in (gateway, plain))
        commands = [ours, footprint.delv(lab, gateway), alone]
        turns = [[1000 * footprint.command_cpu(lab, *c, name) for c in commands] for name in names]
        resident = [max(_resident_mb(lab, [*c, name]) for name in names[:10]) for c in commands]
    cpu = [statistics.median(each) for each in zip(*turns, strict=True)]
    ratio = statistics.median(mine / theirs for mine, theirs, _ in turns)
    size = program.stat().st_size / 1000
    most_cpu, most_resident, most_size = COMMAND_TARGETS
    print("\n| One cold lookup under P-256 | `csprop-lookup` | delv | Target | With no proofs |")
    print("|---|--:|--:|--:|--:|")
    print(f"| CPU, ms | {cpu[0]:.2f} | {cpu[1]:.1f} | | {cpu[2]:.2f} |")
    print(f"| Of delv's | {ratio:.3f} | | {most_cpu} | |")
    print(f"| Peak resident memory, MB | {resident[0]:.1f} | {resident[1]:.1f} ", end="")
    print(f"| {most_resident} | {resident[2]:.1f} |")
    print(f"| The program, unstripped, kB | {size:.0f} | | {most_size} | |", flush=True)
    found = {"of delv's CPU": ratio, "MB resident": resident[0], "kB on disk": size}
    return [
        f"{target} {what}: csprop-lookup"
        for (what, value), target in zip(found.items(), COMMAND_TARGETS, strict=True)
        if value > target
    ]


def _resident_mb(lab: Lab, words: list[str]) -> float:
    """A child of this large process would start with its peak."""
    run("time", "--format=%M", "--output=resident", *words, cwd=lab.dir)
    return int((lab.dir / "resident").read_text()) * 1024 / 1e6


class Program:
    """A running program that calls getaddrinfo for each name that it is given."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def cost(self, chain: str, kind: str, numbers: range) -> float:
        """Returns its CPU microseconds for each name."""
        assert self.process.stdin and self.process.stdout
        clock = Server(self.process.pid, 0, 0)
        before = clock.cpu_seconds()
        for k in numbers:
            name = uncached.KINDS[kind].format(k, chain)
            print(4, name, file=self.process.stdin, flush=True)
            truth = f"{name} found 1 {sum(address(0 if kind == 'new zone' else k))}\n"
            if (line := self.process.stdout.readline()) != truth:
                raise RuntimeError(f"the module gave {line!r} for {name}")
        return 1e6 * (clock.cpu_seconds() - before) / len(numbers)


@contextmanager
def _program(lab: Lab, built: Path, upstream: Server) -> Iterator[Program]:
    """It has an /etc of its own, in a mount namespace."""
    etc = built / f"etc-{upstream.port}"
    (etc / "csprop").mkdir(parents=True, exist_ok=True)
    (etc / "nsswitch.conf").write_text("hosts: files csprop\n")
    (etc / "hosts").write_text("127.0.0.1 localhost\n")
    (etc / "resolv.conf").write_text(f"nameserver 127.0.0.1:{upstream.port}\n")
    (etc / "csprop/lookup.conf").write_text(f"anchors = {lab.dir / 'anchor.ds'}\n")
    script = 'mount --bind "$0" /etc && LD_LIBRARY_PATH="$1" exec "$1/resolve-names"'
    words = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(etc), str(built)]
    pipe = subprocess.PIPE
    with subprocess.Popen(words, stdin=pipe, stdout=pipe, text=True) as process:
        yield Program(process)


def module(
    lab: Lab, gateway: Server, device: Installation, built: Path, profile: str, rounds: int
) -> list[str]:
    """Returns the targets that were missed."""
    print(f"\n| CPU for a lookup, {profile}, µs | The program | dnsmasq | Of dnsmasq's ", end="")
    print("| Range | Target | With no proofs |\n|---|--:|--:|--:|---|--:|--:|")
    missed = []
    for chain in CHAINS:
        with (
            _program(lab, built, gateway) as program,
            lab.dnsmasq(gateway, device) as dnsmasq,
            lab.unbound(gateway, 1, device) as plain,
            _program(lab, built, plain) as unaided,
        ):
            for kind in uncached.KINDS:
                starts = range(0, uncached.names_needed(rounds), uncached.BATCH)
                batches = [range(k, k + uncached.BATCH) for k in starts]
                # The first turn warms both up.
                turns = [
                    (
                        program.cost(chain, kind, batch),
                        uncached.cost(dnsmasq, chain, kind, batch),
                        unaided.cost(chain, kind, batch),
                    )
                    for batch in batches[: 1 + rounds * uncached.TURNS_IN_A_ROUND]
                ][1:]
                ours, theirs, alone = (statistics.median(each) for each in zip(*turns, strict=True))
                ratios = [mine / peers for mine, peers, _ in turns]
                ratio, target = statistics.median(ratios), MODULE_TARGETS.get((profile, chain))
                print(f"| {uncached.LABELS[chain]}, {kind} | {ours:,.0f} | {theirs:,.0f} ", end="")
                print(f"| {ratio:.2f} | {min(ratios):.2f} to {max(ratios):.2f} ", end="")
                print(f"| {target or ''} | {alone:,.0f} |")
                if target and ratio > target:
                    missed.append(f"{target} of dnsmasq's CPU: {profile}, {chain}, {kind}")
    return missed
