"""Count the Arduino library's Cortex-M0+ cycles beside wolfSSL, mbedTLS and BearSSL.

Each row is a program of its own, which checks its result. The cycles are emulated, with no flash
wait state. RAM is static data and peak stack. Flash is all that the row and its set-up link in,
less its own calls and inputs.
"""

import argparse
import json
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from m0cycles import Machine
from network import Servers, Sockets

HERTZ = 48_000_000

# Each group starts with its baseline.
GROUPS = {
    "One RSA-2048 operation": (
        "wolfssl mbedtls bearssl wolfssl-3 standard paper-3 no-secret-3 no-secret-65537"
        " witness-3 witness-65537 witness-65537-pieces encrypt encrypt-3"
    ),
    "A cold lookup": "dnssec-wolfssl dnssec-bearssl dnssec-3 dnssec-65537",
    "TLS with RSA key exchange": "tls-rsa-bearssl tls-rsa-no-proofs tls-rsa-3 tls-rsa-65537",
    "TLS with ECDHE": "tls-ecdhe-bearssl tls-ecdhe-3 tls-ecdhe-65537",
    "Set-up and hashing": "draw-prime sha256-1024",
}

PROOF_BYTES = {"no-secret-3": 776, "witness-3": 776, "witness-65537": 4616}


class Row(NamedTuple):
    name: str
    cycles: int
    ram: int
    flash: int


def measure(folder: Path, name: str, servers: Servers) -> Row:
    path = folder / f"{name}.elf"
    machine = Machine(str(path))
    symbol = name.replace("-", "_")
    with ExitStack() as network:
        if "rowInputs" in machine.symbols:
            machine.write("rowInputs", servers.inputs_for(name))
            network.enter_context(Sockets(machine))
        if machine.run(f"prepare_{symbol}") != 1:
            sys.exit(f"bench-arduino: the set-up of {name} failed")
        value, cycles, stack = machine.call(f"run_{symbol}")
    if value != 1:
        sys.exit(f"bench-arduino: {name} gave a wrong result")
    with path.open("rb") as file:
        sizes = {section.name: section["sh_size"] for section in ELFFile(file).iter_sections()}
    data = sizes.get(".data", 0)
    return Row(name, cycles, stack + data + sizes.get(".bss", 0), sizes[".text"] + data)


def print_table(title: str, rows: list[Row]) -> None:
    is_compared = not title.startswith("Set-up")
    print(f"\n{title}\n\n| Row | Cycles | ms at 48 MHz | Times faster | RAM | Flash |")
    print("|---|--:|--:|--:|--:|--:|")
    for row in rows:
        ratio = f"{rows[0].cycles / row.cycles:.2f}" if is_compared else ""
        print(
            f"| `{row.name}` | {row.cycles:,} | {1000 * row.cycles / HERTZ:.2f} | {ratio}"
            f" | {row.ram:,} | {row.flash:,} |"
        )


def print_break_even(cycles: dict[str, int]) -> None:
    """Print the link speed above which a proof's bytes cost less time than the proof saves."""
    print("\nBreak-even link speed, with the proof sent beside the signature\n")
    print("| Row | Proof bytes | Against wolfSSL, kB/s | Against BearSSL, kB/s |")
    print("|---|--:|--:|--:|")
    for name, size in PROOF_BYTES.items():
        speeds = (size * HERTZ / (cycles[peer] - cycles[name]) for peer in ("wolfssl", "bearssl"))
        print(f"| `{name}` | {size:,} |", *(f"{speed / 1000:.1f} |" for speed in speeds))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench-arduino", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON object per row")
    parser.add_argument("--list", action="store_true", help="print the rows' names and stop")
    options = parser.parse_args()
    if options.list:
        print(*GROUPS.values())
        return
    folder = Path(__file__).parents[2] / "arduino/build/rows"
    if not options.json:
        print("Emulated Cortex-M0+ with no flash wait state, so a lower bound for a real board.")
    cycles = {}
    with Servers() as servers:
        groups = {
            title: [measure(folder, name, servers) for name in names.split()]
            for title, names in GROUPS.items()
        }
    for title, rows in groups.items():
        cycles.update({row.name: row.cycles for row in rows})
        if options.json:
            print(*(json.dumps(row._asdict()) for row in rows), sep="\n")
        else:
            print_table(title, rows)
    if not options.json:
        print_break_even(cycles)


if __name__ == "__main__":
    main()
