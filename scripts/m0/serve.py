"""Run the test driver's Thumb build in the emulator, as if it were the host build.

Usage: serve.py driver.elf [--cycles]

Requests and responses are framed as in extras/test/driver.h. With --cycles, each response gains
three fields: the cycles, the peak stack, and the most cycles between two progress reports. The
emulator then runs far more slowly.
"""

import struct
import sys

from m0cycles import Machine


def read_message() -> bytes:
    """Return the next request, or nothing at the end of the input."""
    return sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4), "big"))


def main(path: str, *options: str) -> None:
    machine = Machine(path)
    while request := read_message():
        machine.write("request", request)
        machine.write("requestSize", struct.pack("<I", len(request)))
        if "--cycles" in options:
            size, *counts = machine.call("serve", "countProgress")
            measures = b"".join(struct.pack(">HI", 4, count) for count in counts)
        else:
            size, measures = machine.run("serve"), b""
        response = machine.read("response", size) + measures
        sys.stdout.buffer.write(struct.pack(">I", len(response)) + response)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
