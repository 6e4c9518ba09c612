"""Real servers on loopback, for the benchmark's network rows and for the examples."""

import base64
import getpass
import re
import socket
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-jar"]
RESOLVER = [*JAVA, str(ROOT / "csprop-dnssec/target/csprop-resolver.jar")]
TLS = [*JAVA, str(ROOT / "csprop-tls/target/csprop-tls.jar")]
ANY_PORT = "127.0.0.1:0"

# The keys of an intermediate and a leaf, under an RSA-4096 root. Let's Encrypt's have these shapes.
CHAINS = {
    "rsa": ("rsa:2048", "rsa:2048"),
    "ecdsa": ("ec -pkeyopt group:P-384", "ec -pkeyopt group:P-256 -sha384"),
}


class DnsGateway(NamedTuple):
    gateway: int
    anchor: bytes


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


class Servers(ExitStack):
    """Starts servers when they are first needed, and stops them all at the end."""

    def __init__(self) -> None:
        super().__init__()
        self.dns_gateways: dict[tuple[int, bool], DnsGateway] = {}
        self.chains: dict[tuple[str, str], Path] = {}
        self.broker_logs: dict[int, Path] = {}
        self.tls_port = 0

    def inputs_for(self, row: str) -> bytes:
        """Return a row's inputs, as extras/bench/network_inputs.h describes them."""
        words = row.split("-")
        exponent = 65541 if words[-1] == "3" else 65537
        inputs: tuple[int | bytes, ...]
        if words[0] == "dnssec":
            inputs = self.dns(exponent, has_ecdsa=words[1] == "com")
        else:
            folder = self.chain("ecdsa" if words[1] == "ecdsa" else str(exponent), "localhost")
            inputs = self.tls_gateway(), self.https(folder), *self.root(folder)
        return fields(int(time.time()), *inputs)

    def dns(self, exponent: int, has_ecdsa: bool) -> DnsGateway:
        """Return a gateway to a testbed's zones, and the data of their root's DS record."""
        if (exponent, has_ecdsa) not in self.dns_gateways:
            folder, listen = self.folder(), f"--listen={ANY_PORT}"
            options = [f"--exponent={exponent}", "--anchor-out=anchor", *["--ecdsa"] * has_ecdsa]
            zones = self.start(folder, *RESOLVER, "testbed", listen, *options)
            port = self.start(folder, *RESOLVER, "serve", listen, f"--upstream=127.0.0.1:{zones}")
            *numbers, digest = (folder / "anchor").read_text().split()[-4:]
            anchor = struct.pack(">HBB", *map(int, numbers)) + bytes.fromhex(digest)
            self.dns_gateways[exponent, has_ecdsa] = DnsGateway(port, anchor)
        return self.dns_gateways[exponent, has_ecdsa]

    def tls_gateway(self) -> int:
        if not self.tls_port:
            self.tls_port = self.start(self.folder(), *TLS, "gateway", f"--listen={ANY_PORT}")
        return self.tls_port

    def chain(self, kind: str, host: str) -> Path:
        """Return a folder with ca.pem, leaf.pem, leaf.key and perhaps middle.pem.

        The kind is one of CHAINS, or the exponent of an RSA-2048 root and a leaf right under it.
        """
        if (kind, host) not in self.chains:
            folder = self.chains[kind, host] = self.folder()
            commands = [[*TLS, "ca", f"--exponent={kind}", "--stem=leaf", host]]
            if kind in CHAINS:
                issue = (
                    "openssl req -x509 -noenc -keyout {0}.key -out {0}.pem -subj /CN={0} -newkey "
                )
                commands = [
                    (issue.format("ca") + "rsa:4096").split(),
                    (
                        issue.format("middle") + f"{CHAINS[kind][0]} -CA ca.pem -CAkey ca.key"
                    ).split(),
                    (
                        issue.format("leaf") + f"{CHAINS[kind][1]} -CA middle.pem -CAkey middle.key"
                        f" -addext subjectAltName=DNS:{host} -addext basicConstraints=CA:FALSE"
                    ).split(),
                ]
            for command in commands:
                subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return self.chains[kind, host]

    @staticmethod
    def root(folder: Path) -> tuple[bytes, bytes, bytes]:
        """Return the subject, modulus and exponent of a chain's root."""
        der = base64.b64decode("".join((folder / "ca.pem").read_text().splitlines()[1:-1]))
        signed = split_der(split_der(split_der(der)[0][1])[0][1])
        key = split_der(split_der(split_der(signed[6][1])[1][1][1:])[0][1])
        return signed[5][0], key[0][1].lstrip(b"\0"), key[1][1]

    def https(self, folder: Path, *options: str) -> int:
        server = f"openssl s_server -www -accept {ANY_PORT} -cert leaf.pem -key leaf.key".split()
        middle = ["-cert_chain", "middle.pem"] if (folder / "middle.pem").exists() else []
        return self.start(folder, *server, *middle, *options)

    def broker(self, chain: Path, groups: str) -> int:
        """Start Mosquitto with TLS. It cannot pick a port itself."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port: int = probe.getsockname()[1]
        folder = self.folder()
        self.broker_logs[port] = folder / "log"
        certificates = ((chain / name).read_text() for name in ("leaf.pem", "middle.pem"))
        (folder / "chain.pem").write_text("".join(certificates))
        (folder / "openssl.cnf").write_text(
            f"openssl_conf=a\n[a]\nssl_conf=b\n[b]\nsystem_default=c\n[c]\nGroups={groups}\n"
        )
        (folder / "conf").write_text(
            f"user {getpass.getuser()}\nlistener {port} 127.0.0.1\nallow_anonymous true\n"
            f"certfile chain.pem\nkeyfile {chain / 'leaf.key'}\n"
            "log_type all\nlog_dest stderr\nlog_dest file log\n"
        )
        self.start(folder, "env", "OPENSSL_CONF=openssl.cnf", "mosquitto", "-c", "conf")
        return port

    def published(self, port: int) -> list[str]:
        """Return the topic of each message that a broker has had, once its clients are gone."""
        for _ in range(600):
            log = self.broker_logs[port].read_text()
            gone = re.findall(r"(?:Client|error on client) auto-\S+(?: closed| disc|,)", log)
            if len(gone) >= log.count("New client connected"):
                break
            time.sleep(0.1)
        return re.findall(r"Received PUBLISH .* '(.*)'", log)

    def files(self, directory: str) -> int:
        server = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "0"]
        return self.start(Path(directory), *server)

    def folder(self) -> Path:
        return Path(self.enter_context(tempfile.TemporaryDirectory()))

    def start(self, folder: Path, *command: str) -> int:
        """Start a server and wait until it is ready. Return its port, or 0 if it prints none."""
        process = self.enter_context(
            subprocess.Popen(
                command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
        )
        self.callback(process.terminate)
        ready = (
            r"(?:listening on|ACCEPT|HTTP on) 127\.0\.0\.1(?::| port )(\d+)|mosquitto .* running"
        )
        said = ""
        for line in process.stdout or ():
            if found := re.search(ready, line):
                return int(found[1] or 0)
            said += line
        raise ValueError(f"{' '.join(command)} did not start: {said}")
