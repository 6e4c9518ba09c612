"""Count the Arduino library's Cortex-M0+ cycles beside wolfSSL, mbedTLS and BearSSL.

Each row is a program of its own, which checks its result. The cycles are emulated, with no flash
wait state. RAM is static data and peak stack. Flash is all that the row and its set-up link in,
less its own calls and inputs. The link is an estimate for WiFiNINA's driver, which keeps the CPU
busy while it moves each byte.

The rows that start with avr- are AQ and ECDSA on a simulated ATmega 2560.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

import mega
from examples import LOOPS, connect, run_example
from m0cycles import Machine
from network import CHAINS, Servers
from sketch import Sketch
from sockets import Sockets

HERTZ = 48_000_000
LINK_CYCLES_PER_BYTE = 126

# Each group but the last starts with its baseline.
GROUPS = {
    "One RSA-2048 operation": (
        "wolfssl mbedtls bearssl wolfssl-3 standard paper-3 no-secret-3 no-secret-65537"
        " witness-3 witness-65537 witness-65537-pieces encrypt encrypt-3"
    ),
    "One ECDSA signature on P-256": (
        "ecdsa-p256-wolfssl ecdsa-p256-bearssl ecdsa-p256-full ecdsa-p256 ecdsa-p256-pieces"
    ),
    "One ECDSA signature on P-384": (
        "ecdsa-p384-wolfssl ecdsa-p384-bearssl ecdsa-p384-full ecdsa-p384"
    ),
    "X25519": "x25519-bearssl x25519-wolfssl x25519",
    "A cold lookup under RSA": "dnssec-wolfssl dnssec-bearssl dnssec-3 dnssec-65537",
    "A cold lookup under com": (
        "dnssec-com-wolfssl dnssec-com-bearssl dnssec-com-no-proofs dnssec-com"
    ),
    "A warm lookup under com": "dnssec-com-warm-wolfssl dnssec-com-warm-no-proofs dnssec-com-warm",
    "A cold NXDOMAIN under com": (
        "dnssec-com-nxdomain-wolfssl dnssec-com-nxdomain-no-proofs dnssec-com-nxdomain"
    ),
    "TLS with RSA key exchange": "tls-rsa-bearssl tls-rsa-no-proofs tls-rsa-3 tls-rsa-65537",
    "TLS with ECDHE and RSA": "tls-ecdhe-bearssl tls-ecdhe-no-proofs tls-ecdhe-3 tls-ecdhe-65537",
    "TLS with ECDHE and ECDSA": "tls-ecdsa-bearssl tls-ecdsa-no-proofs tls-ecdsa",
    "With no baseline": "ed25519 draw-prime sha256-1024 sketch-secure-mqtt",
}

# A row with a proof, and those that would do its work with none.
BREAK_EVEN = {
    "no-secret-3": ("standard", "wolfssl"),
    "witness-3": ("standard", "wolfssl"),
    "witness-65537": ("standard", "wolfssl"),
    "ecdsa-p256": ("ecdsa-p256-full", "ecdsa-p256-wolfssl"),
    "ecdsa-p384": ("ecdsa-p384-full", "ecdsa-p384-wolfssl"),
}


class Row(NamedTuple):
    name: str
    cycles: int
    ram: int
    flash: int
    link_bytes: int
    cycles_with_link: int


def measure(folder: Path, name: str, servers: Servers) -> Row:
    if name.startswith("sketch-"):
        return measure_sketch(folder, name, servers)
    path = folder / f"{name}.elf"
    machine = Machine(str(path))
    symbol = name.replace("-", "_")
    with Sockets(machine) as network:
        if "rowInputs" in machine.symbols:
            machine.write("rowInputs", servers.inputs_for(name))
        if machine.run(f"prepare_{symbol}") != 1:
            sys.exit(f"bench-arduino: the set-up of {name} failed")
        moved_before = network.moved
        value, cycles, stack, _ = machine.call(f"run_{symbol}")
    if value != 1:
        sys.exit(f"bench-arduino: {name} gave a wrong result")
    moved = network.moved - moved_before
    if "linkBytes" in machine.symbols:
        moved = machine.read_word("linkBytes")
    static, flash = sizes_of(path)
    return Row(name, cycles, static + stack, flash, moved, with_link(cycles, moved))


def measure_sketch(folder: Path, name: str, servers: Servers) -> Row:
    """Count SecureMqtt's first message on ECDSA chains. Its RAM is the most on either kind."""
    path = folder / f"{name}.elf"
    sketch = Sketch(str(path), has_locked_chip=True)
    with Sockets(sketch.machine, connect(sketch, servers, "ecdsa", "X25519")) as network:
        sketch.set_up()
        cycles = sketch.machine.call("runLoop").cycles
    runs = [run_example(str(path), servers, chain, "X25519") for chain in CHAINS]
    if sketch.serial() != "connected\r\n" or any(len(run.published) != LOOPS for run in runs):
        sys.exit(f"bench-arduino: {name} gave a wrong result")
    ram = max(sum(run.peak) for run in runs)
    return Row(
        name, cycles, ram, sizes_of(path)[1], network.moved, with_link(cycles, network.moved)
    )


def sizes_of(path: Path) -> tuple[int, int]:
    """Return a program's static RAM and its flash."""
    with path.open("rb") as file:
        sizes = {section.name: section["sh_size"] for section in ELFFile(file).iter_sections()}
    data = sizes.get(".data", 0)
    return data + sizes.get(".bss", 0), data + sizes[".text"]


def with_link(cycles: int, moved: int) -> int:
    return cycles + LINK_CYCLES_PER_BYTE * moved


def print_table(title: str, rows: list[Row]) -> None:
    baseline = None if title == list(GROUPS)[-1] else rows[0]
    has_link = any(row.link_bytes for row in rows)
    columns = ["Cycles", "ms", "Times faster"]
    columns += ["Link bytes", "Cycles with the link", "Times faster"] if has_link else []
    columns += ["RAM", "Flash"]
    print(f"\n{title}\n\n| Row | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in rows:
        cells = [f"{row.cycles:,}", f"{1000 * row.cycles / HERTZ:.1f}"]
        cells.append(f"{baseline.cycles / row.cycles:.2f}" if baseline else "")
        if row.link_bytes:
            cells += [f"{row.link_bytes:,}", f"{row.cycles_with_link:,}"]
            cells.append(
                f"{baseline.cycles_with_link / row.cycles_with_link:.2f}" if baseline else ""
            )
        elif has_link:
            cells += [""] * 3
        print(f"| `{row.name}` | {' | '.join(cells)} | {row.ram:,} | {row.flash:,} |")


def print_break_even(rows: dict[str, Row]) -> None:
    """Print the link speed above which a proof's bytes cost less time than the proof saves."""
    print("\nBreak-even link speed, with the proof sent beside the signature\n")
    print("| Row | Against our own code with no proof, kB/s | Against wolfSSL, kB/s |")
    print("|---|--:|--:|")
    for name, others in BREAK_EVEN.items():
        row = rows[name]
        speeds = (row.link_bytes * HERTZ / (rows[other].cycles - row.cycles) for other in others)
        print(f"| `{name}` |", *(f"{speed / 1000:.1f} |" for speed in speeds))


def report(as_json: bool) -> None:
    folder = Path(__file__).parents[2] / "arduino/build/rows"
    if not as_json:
        print(
            "An emulated Cortex-M0+ at 48 MHz with no flash wait state: a lower bound for a board."
        )
    with Servers() as servers:
        groups = {
            title: [measure(folder, name, servers) for name in names.split()]
            for title, names in GROUPS.items()
        }
    for title, rows in groups.items():
        if as_json:
            print(*(json.dumps(row._asdict()) for row in rows), sep="\n")
        else:
            print_table(title, rows)
    if not as_json:
        print_break_even({row.name: row for rows in groups.values() for row in rows})


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench-arduino", description=__doc__)
    parser.add_argument("--board", choices=("m0", "mega"), help="measure only this one")
    parser.add_argument("--json", action="store_true", help="print one JSON object per row")
    parser.add_argument("--list", action="store_true", help="print the rows' names and stop")
    options = parser.parse_args()
    has_m0, has_mega = options.board != "mega", options.board != "m0"
    if options.list:
        print(*(GROUPS.values() if has_m0 else ()), *(mega.PLANS if has_mega else ()))
        return
    if has_m0:
        report(options.json)
    if has_mega:
        mega.report(options.json)


if __name__ == "__main__":
    main()
