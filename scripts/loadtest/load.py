"""Loads the device's daemon and the gateway on loopback. Exits 1 if a target is missed."""

import argparse
import platform
import signal
import sys
import tempfile
from pathlib import Path

import footprint
import memory
import no_daemon
import speed
import uncached
from lab import Lab
from programs import Installation
from zones import Zones

PARTS = ["uncached", "start", "resident", "linux", "answers", "proofs", "memory"]
PROFILES = ["native", "i386"] if platform.machine() == "x86_64" else ["native"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/load", description=__doc__, epilog="Example: scripts/load --only answers"
    )
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument(
        "--profile",
        choices=PROFILES,
        action="append",
        help="run uncached, resident and linux only on these programs",
    )
    parser.add_argument(
        "--names",
        type=int,
        default=1_000_000,
        help="memory looks flat only if a tenth of them fills the caches; default: %(default)s",
    )
    parser.add_argument("--seconds", type=int, default=4, help="of a round; default: %(default)s")
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    parser.add_argument("--check-arguments", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not 1000 <= args.names <= 10_000_000:
        parser.error("--names must be from 1000 to 10000000")
    if not (1 <= args.seconds <= 60 and 1 <= args.rounds <= 100):
        parser.error("--seconds must be from 1 to 60, and --rounds from 1 to 100")
    return args


def measure(args: argparse.Namespace, directory: Path) -> list[str]:
    """Returns the targets that were missed."""
    parts = args.only or PARTS
    missed = []
    print("packing and signing", file=sys.stderr)
    release = Installation.unpack(directory)
    needs_zones = {"uncached", "resident", "linux"} & set(parts)
    zones = uncached.names_needed(args.rounds) if needs_zones else 1
    lab = Lab(Zones(directory, release, zones))
    with lab.nsd() as nsd:
        with lab.gateway(nsd) as gateway:
            for profile in args.profile or PROFILES:
                device = release.on_i386() if profile == "i386" and zones > 1 else release
                if "uncached" in parts:
                    missed += uncached.measure(lab, gateway, device, profile, args.rounds)
                if "resident" in parts:
                    missed += footprint.resident(lab, gateway, device, profile, zones)
                if "linux" in parts:
                    built = no_daemon.build(lab, profile)
                    if profile == "native":
                        missed += no_daemon.command(lab, gateway, built, args.rounds)
                    missed += no_daemon.module(lab, gateway, device, built, profile, args.rounds)
            if "start" in parts:
                missed += footprint.start_up(lab, gateway, args.rounds) + footprint.jar(release)
        if "answers" in parts:
            missed += speed.cached_answers(lab, nsd, args.seconds, args.rounds)
        if "proofs" in parts:
            speed.proofs(lab, nsd, args.seconds, args.rounds)
        if "memory" in parts and not memory.distinct_names(lab, nsd, args.names):
            missed.append("flat memory with no wrong answer")
    return missed


def main() -> int:
    args = arguments()
    if args.check_arguments:
        return 0
    # Unwinding stops the servers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with tempfile.TemporaryDirectory() as directory:
            missed = measure(args, Path(directory))
    except (RuntimeError, OSError) as error:
        print(f"load: {error}", file=sys.stderr)
        return 1
    for target in missed:
        print(f"missed: {target}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
