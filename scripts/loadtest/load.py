"""Loads the device's daemon and the gateway on loopback. Exits 1 if a target is missed."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

import memory
import speed
from lab import Lab

PARTS = ["answers", "proofs", "memory"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/load", description=__doc__, epilog="Example: scripts/load --only answers"
    )
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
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
    print("signing", file=sys.stderr)
    lab = Lab(directory)
    with lab.nsd() as nsd:
        if "answers" in parts and not speed.cached_answers(lab, nsd, args.seconds, args.rounds):
            missed.append(f"cached answers at {speed.TARGET_RATIO} of Unbound's rate")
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
