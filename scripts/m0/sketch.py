"""Run a sketch's setup() in the emulator, and print what it wrote to Serial.

Usage: sketch.py Sketch.elf [--locked], for a sketch that is linked with extras/board.
"""

import sys

from m0cycles import Machine


def main(path: str, *options: str) -> None:
    machine = Machine(path)
    if "--locked" in options:
        machine.write("ECCX08", b"\1")
    sys.stdout.buffer.write(machine.read("serialOutput", machine.run("runSetup")))


if __name__ == "__main__":
    main(*sys.argv[1:])
