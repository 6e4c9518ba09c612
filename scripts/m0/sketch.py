"""Run a sketch's setup() in the emulator, and print what it wrote to Serial.

Usage: sketch.py Sketch.elf, for a sketch that is linked with extras/board.
"""

import sys

from m0cycles import Machine


def main(path: str) -> None:
    machine = Machine(path)
    sys.stdout.buffer.write(machine.read("serialOutput", machine.run("runSetup")))


if __name__ == "__main__":
    main(*sys.argv[1:])
