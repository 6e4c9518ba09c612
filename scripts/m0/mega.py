"""Count the cycles of AQ and of ECDSA's proof check on simavr's ATmega 2560.

A row is a program of extras/avr/rows.cpp. It talks to a second simulated board, and the two check
each other's result. Keys and tables are new for each run.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "arduino/build"
HERTZ = 16_000_000

# The paper's formula is E = V·I·t. It gives V and not I, so the current is an assumption.
VOLTS, AMPERES = 5, 0.020


class Plan(NamedTuple):
    """A row's program, the one that it talks to, and what it is set against."""

    program: str
    partner: str = ""
    baseline: str = ""
    paper_cycles: int = 0
    paper_flash: int = 0


class Row(NamedTuple):
    name: str
    cycles: int
    ram: int
    flash: int


# The paper's figures are from its tables 2 and 3.
PLANS = {
    "avr-aq": Plan("initiate_aq.plain", "respond_aq.peer", "", 33_638_127, 33_192),
    "avr-aq-table": Plan("initiate_aq.bpv", "respond_aq.peer", "avr-aq", 19_040_364, 45_712),
    "avr-echmqv": Plan("initiate_echmqv.plain", "respond_echmqv.peer"),
    "avr-echmqv-table": Plan(
        "initiate_echmqv.bpv", "respond_echmqv.peer", "avr-echmqv", 36_164_203, 45_872
    ),
    "avr-ecies": Plan("seal_ecies.plain", "open_ecies.peer"),
    "avr-ecies-bpv": Plan("seal_ecies.bpv", "open_ecies.peer", "avr-ecies", 19_040_148, 48_274),
    "avr-ecies-table": Plan("seal_ecies.dbpv", "open_ecies.peer", "avr-ecies", 5_122_403, 55_004),
    "avr-signcrypt": Plan("seal_signcrypt.plain", "open_signcrypt.peer"),
    "avr-signcrypt-table": Plan(
        "seal_signcrypt.dbpv", "open_signcrypt.peer", "avr-signcrypt", 3_520_069, 49_318
    ),
    "avr-ecies-open": Plan("open_ecies.peer", "seal_ecies.dbpv"),
    "avr-signcrypt-open": Plan("open_signcrypt.peer", "seal_signcrypt.dbpv"),
    "avr-fixed": Plan("fixed.plain", "fixed.peer"),
    "avr-begin": Plan("begin.plain"),
    "avr-begin-table": Plan("begin.dbpv"),
    "avr-ecdsa-p256-portable": Plan("ecdsa.plain.portable"),
    "avr-ecdsa-p256": Plan("ecdsa.plain", "", "avr-ecdsa-p256-portable"),
}

PROVISIONING = """\
authority --out ca.key --public-out ca.pub
issue --authority ca.key --name sensor --out sensor.key --public-out sensor.pub
issue --authority ca.key --name server --out server.key --public-out server.pub
table --key sensor.key --out bpv.table
table --key sensor.key --to server --out dbpv.table
header --key sensor.key --to server --out plain.h
header --key sensor.key --to server --table bpv.table --out bpv.h
header --key sensor.key --to server --table dbpv.table --out dbpv.h
header --key server.key --to sensor --out peer.h"""


def file_of(program: str) -> str:
    return f"avr-rows/{program}" + ("" if program.endswith(".portable") else ".elf")


def build() -> None:
    nodes = BUILD / "avr-rows/nodes"
    shutil.rmtree(nodes, ignore_errors=True)
    nodes.mkdir(parents=True)
    home = os.environ.get("JAVA_HOME")
    java = f"{home}/bin/java" if home else "java"
    jar = ROOT / "csprop-core/target/csprop.jar"
    for line in PROVISIONING.splitlines():
        subprocess.run([java, "-jar", jar, "aq", *line.split()], cwd=nodes, check=True)
    programs = {name for plan in PLANS.values() for name in (plan.program, plan.partner) if name}
    targets = ["host/simulator", *(file_of(name) for name in sorted(programs))]
    make = ["make", "--silent", f"--jobs={os.cpu_count()}"]
    subprocess.run(
        make + [f"../../build/{target}" for target in targets],
        cwd=ROOT / "arduino/CSProp/extras",
        stdout=sys.stderr,
        check=True,
    )


def start(program: str, incoming: int, outgoing: int) -> subprocess.Popen[bytes]:
    command = [BUILD / "host/simulator", BUILD / file_of(program)]
    return subprocess.Popen(command, stdin=incoming, stdout=outgoing, stderr=subprocess.PIPE)


def measure(name: str) -> Row:
    plan = PLANS[name]
    there, back = os.pipe(), os.pipe()
    boards = [start(plan.program, back[0], there[1])]
    if plan.partner:
        boards.append(start(plan.partner, there[0], back[1]))
    for end in (*there, *back):
        os.close(end)
    reports = [board.communicate()[1].decode() for board in boards]
    if any(board.returncode for board in boards):
        sys.exit(f"bench-arduino: {name} failed: {' '.join(reports)}")
    totals = json.loads(reports[0])
    return Row(name, totals["cycles"], totals["data"] + totals["stack"], totals["flash"])


def print_table(rows: dict[str, Row]) -> None:
    print(
        "\nA simulated ATmega 2560 at 16 MHz, on P-256 with the safe table. The paper's figures are"
        f" for secp192r1 and an unsafe table. Energy is an estimate: {VOLTS} V times an assumed"
        f" {1000 * AMPERES:.0f} mA times the seconds.\n"
    )
    columns = ["Cycles", "s", "Times faster", "mJ, estimated", "RAM", "Flash"]
    columns += ["Paper's cycles", "Paper's s", "Paper's flash"]
    print(f"| Row | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name, row in rows.items():
        plan, seconds = PLANS[name], row.cycles / HERTZ
        cells = [f"{row.cycles:,}", f"{seconds:.2f}"]
        cells.append(f"{rows[plan.baseline].cycles / row.cycles:.2f}" if plan.baseline else "")
        cells += [f"{1000 * VOLTS * AMPERES * seconds:.0f}", f"{row.ram:,}", f"{row.flash:,}"]
        paper = [f"{plan.paper_cycles:,}", f"{plan.paper_cycles / HERTZ:.2f}"]
        cells += [*paper, f"{plan.paper_flash:,}"] if plan.paper_cycles else [""] * 3
        print(f"| `{name}` | {' | '.join(cells)} |")


def report(as_json: bool) -> None:
    build()
    rows = {name: measure(name) for name in PLANS}
    if as_json:
        print(*(json.dumps(row._asdict()) for row in rows.values()), sep="\n")
    else:
        print_table(rows)
