"""Run a sketch's setup() in the emulator, and print what it wrote to Serial.

Usage: sketch.py Sketch.elf [--locked] [--loop], for a sketch that is linked with extras/board.
With --loop it also runs loop() once.
"""

import struct
import sys
import time
from typing import NamedTuple

from m0cycles import PAGE, Machine

RAM_START, RAM_SIZE = 0x2000_0000, 32 * 1024

# An estimate of what the core's interrupts take, which may come at the deepest moment.
INTERRUPT_STACK = 384


class Peak(NamedTuple):
    """The most of each kind of RAM. The heap never shrinks, so they add up."""

    static: int
    heap: int
    stack: int

    @property
    def free(self) -> int:
        return RAM_SIZE - sum(self)


class Sketch:
    """A sketch on an emulated MKR WiFi 1010, whose clock starts at the real time."""

    def __init__(self, path: str, has_locked_chip: bool) -> None:
        self.machine = Machine(path)
        heap = (self.machine.symbols["heapStart"] + PAGE - 1) & -PAGE
        self.machine.uc.mem_map(heap, RAM_START + 2 * RAM_SIZE - heap)
        self.machine.paint_stack()
        if "ECCX08" in self.machine.symbols:
            self.machine.write("ECCX08", bytes([has_locked_chip]))

    def set_up(self) -> None:
        if "WiFi" in self.machine.symbols:
            self.machine.write("WiFi", struct.pack("<I", int(time.time())))
        self.machine.run("runSetup")

    def replace(self, constant: str, value: bytes) -> None:
        """Overwrite a constant of the sketch or the library, where it has one of that name."""
        for name in self.machine.symbols:
            if name.startswith("_Z") and f"{len(constant)}{constant}" in name:
                self.machine.write(name, value)

    def trust(self, subject: bytes, modulus: bytes, exponent: bytes) -> None:
        """Make this the one root of extras/board/BearSSLTrustAnchors.h."""
        self.machine.write("rootBytes", subject + modulus + exponent)
        at = self.machine.symbols["rootBytes"]
        key = at + len(subject), len(modulus), at + len(subject + modulus), len(exponent)
        is_ca = is_rsa = 1
        self.machine.write("TAs", struct.pack("<8I", at, len(subject), is_ca, is_rsa, *key))

    def serial(self) -> str:
        size = self.machine.read_word("serialSize")
        return self.machine.read("serialOutput", size).decode()

    def peak(self) -> Peak:
        return Peak(
            self.machine.symbols["heapStart"] - RAM_START,
            self.machine.read_word("heapSize"),
            self.machine.painted_over() + INTERRUPT_STACK,
        )


def main(path: str, *options: str) -> None:
    sketch = Sketch(path, "--locked" in options)
    sketch.set_up()
    if "--loop" in options:
        sketch.machine.run("runLoop")
    sys.stdout.buffer.write(sketch.serial().encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
