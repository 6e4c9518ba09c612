"""Real servers on loopback for the benchmark's network rows, and the emulator's way to them."""

import base64
import re
import socket
import struct
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from unicorn import UC_HOOK_CODE, Uc
from unicorn import arm_const as arm

from m0cycles import Machine

ROOT = Path(__file__).parents[2]
RESOLVER = ["java", "-jar", str(ROOT / "csprop-dnssec/target/csprop-resolver.jar")]
TLS = ["java", "-jar", str(ROOT / "csprop-tls/target/csprop-tls.jar")]
ANY_PORT = "127.0.0.1:0"

# The shape of Let's Encrypt's: an RSA-4096 root, a P-384 intermediate and a P-256 leaf.
ECDSA_CHAIN = [
    "-newkey rsa:4096 -keyout ca.key -out ca.pem -subj /CN=root",
    "-newkey ec -pkeyopt group:P-384 -keyout middle.key -out middle.pem -subj /CN=middle"
    " -CA ca.pem -CAkey ca.key",
    "-newkey ec -pkeyopt group:P-256 -keyout localhost.key -out localhost.pem -subj /CN=localhost"
    " -CA middle.pem -CAkey middle.key -sha384 -addext subjectAltName=DNS:localhost"
    " -addext basicConstraints=critical,CA:FALSE",
]

# As in extras/board/WiFiNINA.h.
CONNECT, WRITE, READ, AVAILABLE, CLOSE = range(5)


def fields(*values: int | bytes) -> bytes:
    """Encode a message as extras/test/driver.h describes."""
    parts = (value if isinstance(value, bytes) else struct.pack(">I", value) for value in values)
    return b"".join(struct.pack(">H", len(part)) + part for part in parts)


def split_der(der: bytes) -> list[tuple[bytes, bytes]]:
    """Return each DER element whole, with its contents."""
    elements = []
    while der:
        start = 2 + (der[1] & 0x7F if der[1] & 0x80 else 0)
        end = start + (int.from_bytes(der[2:start], "big") if start > 2 else der[1])
        elements.append((der[:end], der[start:end]))
        der = der[end:]
    return elements


def read_root(pem: Path) -> tuple[bytes, bytes, bytes]:
    """Return an RSA certificate's subject, modulus and exponent."""
    der = base64.b64decode("".join(pem.read_text().splitlines()[1:-1]))
    signed = split_der(split_der(split_der(der)[0][1])[0][1])
    key = split_der(split_der(split_der(signed[6][1])[1][1][1:])[0][1])
    return signed[5][0], key[0][1].lstrip(b"\0"), key[1][1]


class Servers(ExitStack):
    """Starts servers when a row first needs them, and stops them all at the end."""

    def __init__(self) -> None:
        super().__init__()
        self.inputs: dict[tuple[str, int, bool], bytes] = {}

    def inputs_for(self, row: str) -> bytes:
        """Return a row's inputs, as extras/bench/network_inputs.h describes them."""
        words = row.split("-")
        key = words[0], 65541 if words[-1] == "3" else 65537, words[1] in ("com", "ecdsa")
        if key not in self.inputs:
            folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
            start = self.start_dns if words[0] == "dnssec" else self.start_tls
            self.inputs[key] = start(folder, f"--exponent={key[1]}", key[2])
        return fields(int(time.time())) + self.inputs[key]

    def start_dns(self, folder: Path, exponent: str, has_ecdsa: bool) -> bytes:
        listen = f"--listen={ANY_PORT}"
        options = [listen, exponent, "--anchor-out=anchor", *["--ecdsa"] * has_ecdsa]
        zones = self.start(folder, *RESOLVER, "testbed", *options)
        gateway = self.start(folder, *RESOLVER, "serve", listen, f"--upstream=127.0.0.1:{zones}")
        *numbers, digest = (folder / "anchor").read_text().split()[-4:]
        return fields(gateway, struct.pack(">HBB", *map(int, numbers)) + bytes.fromhex(digest))

    def start_tls(self, folder: Path, exponent: str, has_ecdsa: bool) -> bytes:
        server = f"openssl s_server -www -accept {ANY_PORT} -cert localhost.pem -key localhost.key"
        commands = [[*TLS, "ca", exponent, "localhost"]]
        if has_ecdsa:
            commands = [f"openssl req -x509 -noenc {options}".split() for options in ECDSA_CHAIN]
            server += " -cert_chain middle.pem"
        for command in commands:
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
        origin = self.start(folder, *server.split())
        gateway = self.start(folder, *TLS, "gateway", f"--listen={ANY_PORT}")
        return fields(gateway, origin, *read_root(folder / "ca.pem"))

    def start(self, folder: Path, *command: str) -> int:
        """Start a server, and return the port that it prints."""
        process = self.enter_context(
            subprocess.Popen(
                command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
        )
        self.callback(process.terminate)
        said = ""
        for line in process.stdout or ():
            if found := re.match(r"(?:listening on|ACCEPT) 127\.0\.0\.1:(\d+)", line):
                return int(found[1])
            said += line
        raise ValueError(f"{' '.join(command)} did not start: {said}")


class Sockets(ExitStack):
    """Answers a program's hostCall. A read waits for its bytes, so no cycles go to polling."""

    def __init__(self, machine: Machine) -> None:
        super().__init__()
        self.open: list[socket.socket] = []
        self.moved = 0  # Bytes, both ways.
        if "hostCall" in machine.symbols:
            address = machine.symbols["hostCall"] & ~1
            machine.uc.hook_add(UC_HOOK_CODE, self.answer, begin=address, end=address)

    def answer(self, uc: Uc, _address: int, _size: int, _data: None) -> None:
        call, handle, pointer, size = (uc.reg_read(arm.UC_ARM_REG_R0 + i) for i in range(4))
        result = 0
        if call == CONNECT:
            result = len(self.open)
            self.open.append(
                self.enter_context(socket.create_connection(("127.0.0.1", handle), 60))
            )
        elif handle >= len(self.open) or self.open[handle].fileno() < 0:
            result = -1
        elif call == WRITE:
            self.open[handle].sendall(uc.mem_read(pointer, size))
            self.moved += size
        elif call == READ:
            data = b""
            while len(data) < size and (more := self.open[handle].recv(size - len(data))):
                data += more
            uc.mem_write(pointer, data)
            self.moved += len(data)
            if not data:
                self.open[handle].close()
            result = len(data) or -1
        elif call == CLOSE:
            self.open[handle].close()
        uc.reg_write(arm.UC_ARM_REG_R0, result & 0xFFFF_FFFF)
