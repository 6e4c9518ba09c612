"""What a device pays before and beside its lookups: start-up, resident memory and disk."""

import resource
import statistics
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

import memory
import uncached
from client import look_up
from lab import Lab, Server
from programs import JAVA_BIN, PROJECT, Installation, run
from zones import CHAINS

#: Of the CPU that the last release takes, as its unit and launchers start it.
START_TARGET = 0.35
RELEASED_UNIT = ["-Xmx32m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData"]
RESIDENT_TARGETS_MIB = {"daemon": 64, "daemon, no class archive": 70}
JAR_TARGET_MB = 5
#: Enough to fill the daemon's cache twice.
RESIDENT_NAMES = 30_000


def command_cpu(lab: Lab, *command: str) -> float:
    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = children()
    if "192.0.2.0" not in (out := run(*command, cwd=lab.dir)) and "Hello" not in out:
        raise RuntimeError(f"{command} gave a wrong answer: {out}")
    return children() - before


def delv(lab: Lab, gateway: Server) -> list[str]:
    """Returns its command, but for the name."""
    _, _, _, *ds = (lab.dir / "anchor.ds").read_text().split()
    anchor = f'trust-anchors {{ . static-ds {" ".join(ds[1:4])} "{ds[4]}"; }};\n'
    (lab.dir / "delv.conf").write_text(anchor)
    return ["delv", "@127.0.0.1", "-p", str(gateway.port), "-a", "delv.conf"]


def start_up(lab: Lab, gateway: Server, rounds: int) -> list[str]:
    """Returns the targets that were missed."""
    released = Path(run(str(PROJECT / "scripts/released")).strip())
    old_validator = ["-jar", str(released / "csprop-dnssec/target/csprop-validator.jar")]
    old_tls = ["-jar", str(released / "csprop-tls/target/csprop-tls.jar")]
    java = JAVA_BIN + "java"
    now, bare = lab.release, lab.release.without_archive()
    # Under RSA, so that the release is not charged for the proofs that it lacks.
    name = "h0.z0.rsa"
    lookup = ["lookup", f"@127.0.0.1:{gateway.port}", "-a", "anchor.ds", name]

    def first_answer(starting: AbstractContextManager[Server]) -> float:
        with starting as server:
            uncached.cost(server, "rsa", "new zone", range(1))
            return server.cpu_seconds()

    def daemon(command: list[str]) -> float:
        return first_answer(lab.daemon(gateway, command))

    with lab.tls() as (url, tls_gateway):
        get = ["get", url, "--cacert=ca.pem", f"--gateway={tls_gateway}", "--require-proofs"]
        rows: dict[str, list[Callable[[], float]]] = {
            "The daemon and its first answer; Unbound": [
                lambda: daemon(now.daemon()),
                lambda: daemon(bare.daemon()),
                lambda: daemon([java, *RELEASED_UNIT, *old_validator]),
                lambda: first_answer(lab.unbound(gateway, 1, now)),
            ],
            "One `lookup`; delv": [
                lambda: command_cpu(lab, *now.command("csprop-validator"), *lookup),
                lambda: command_cpu(lab, *bare.command("csprop-validator"), *lookup),
                lambda: command_cpu(lab, java, *old_validator, *lookup),
                lambda: command_cpu(lab, *delv(lab, gateway), name),
            ],
            "One `get`; curl": [
                lambda: command_cpu(lab, *now.command("csprop-tls"), *get),
                lambda: command_cpu(lab, *bare.command("csprop-tls"), *get),
                lambda: command_cpu(lab, java, *old_tls, *get),
                lambda: command_cpu(
                    lab, "curl", "-qs", "--noproxy", "*", "--cacert", "ca.pem", url
                ),
            ],
        }
        print(
            "\n| CPU to start, ms | By launcher | No class archive | The last release | Peer ",
            end="",
        )
        print("| Of the release's | Target |\n|---|--:|--:|--:|--:|--:|--:|")
        missed = []
        for label, ways in rows.items():
            print(f"start-up: {label}", file=sys.stderr)
            # The first turn makes the archive.
            turns = [[way() for way in ways] for _ in range(1 + rounds)][1:]
            medians = [1e3 * statistics.median(each) for each in zip(*turns, strict=True)]
            ratio = medians[0] / medians[2]
            cells = " | ".join(f"{each:,.0f}" for each in medians)
            print(f"| {label} | {cells} | {ratio:.2f} | {START_TARGET} |", flush=True)
            if ratio > START_TARGET:
                missed.append(f"{START_TARGET} of the release's CPU to start: {label}")
    return missed


def resident(
    lab: Lab, gateway: Server, device: Installation, profile: str, zones: int
) -> list[str]:
    """Returns the targets that were missed."""
    print(
        f"\n| Resident memory, {profile}, MiB | At the start | Peak | Target |\n|---|--:|--:|--:|"
    )
    missed = []
    with ExitStack() as stack:
        bare = device.without_archive()
        servers = {
            "daemon": stack.enter_context(lab.daemon(gateway, device.daemon())),
            "daemon, no class archive": stack.enter_context(lab.daemon(gateway, bare.daemon())),
            "Unbound": stack.enter_context(lab.unbound(gateway, 1, device)),
            "dnsmasq": stack.enter_context(lab.dnsmasq(gateway, device)),
        }
        for label, server in servers.items():
            print(f"resident memory: {profile}, {label}", file=sys.stderr)
            start = server.memory_mib("VmRSS")
            for chain in CHAINS:
                uncached.cost(server, chain, "new zone", range(zones))
            signed = (memory.signed_case(i) for i in range(RESIDENT_NAMES))
            if look_up(server.port, signed, memory.WINDOW):
                raise RuntimeError(f"{label} gave a wrong answer")
            if server.metrics_port:
                server.metric("csprop_dns_cached_replies")
            peak = server.memory_mib("VmHWM")
            target = RESIDENT_TARGETS_MIB.get(label) if profile == "native" else None
            print(f"| {label} | {start:.0f} | {peak:.0f} | {target or ''} |", flush=True)
            if target and peak > target:
                missed.append(f"{target} MiB resident: {label}")
    return missed


def jar(release: Installation) -> list[str]:
    size = (release.home / "csprop-validator.jar").stat().st_size / 1e6
    print(f"\n`csprop-validator.jar` has {size:.1f} MB; the target is {JAR_TARGET_MB}.")
    return [f"a jar of {JAR_TARGET_MB} MB"] if size > JAR_TARGET_MB else []
