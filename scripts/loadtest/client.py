"""Asks for addresses over UDP, and checks every answer."""

import socket
import struct
import sys
from collections.abc import Iterable

PATIENCE_SECONDS = 30
NOERROR, SERVFAIL, NXDOMAIN = 0, 2, 3
RD_AND_AD = 0x0120

#: The rcode, whether AD is set, and the address.
Truth = tuple[int, bool, bytes]
Case = tuple[str, Truth]


def encode(name: str) -> bytes:
    labels = b"".join(bytes([len(label)]) + label.encode() for label in name.split("."))
    return labels + struct.pack("!BHH", 0, 1, 1)


def is_right(reply: bytes, question: bytes, truth: Truth) -> bool:
    flags, _, answers = struct.unpack_from("!HHH", reply, 2)
    address = reply[-4:] if answers else b""
    found = (flags & 0xF, bool(flags & 0x20), address)
    return reply[12 : 12 + len(question)] == question and answers < 2 and found == truth


def look_up(port: int, cases: Iterable[Case], window: int) -> int:
    """Keeps so many queries in flight, and counts the wrong answers. A lost one ends the run."""
    wrong = 0
    waiting: dict[bytes, tuple[bytes, Truth]] = {}

    def receive() -> None:
        nonlocal wrong
        reply = client.recv(2048)
        if not is_right(reply, *waiting.pop(reply[:2])):
            wrong += 1
            if wrong == 1:
                print(f"wrong answer: {reply!r}", file=sys.stderr)

    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.settimeout(PATIENCE_SECONDS)
        client.connect(("127.0.0.1", port))
        for i, (name, truth) in enumerate(cases):
            query = struct.pack("!6H", i & 0xFFFF, RD_AND_AD, 1, 0, 0, 0) + encode(name)
            waiting[query[:2]] = (query[12:], truth)
            client.send(query)
            if len(waiting) == window:
                receive()
        while waiting:
            receive()
    return wrong
