"""Run an example against real servers, and print its RAM and what it did as JSON.

With a chain it loops four times, and loses its connections after each. The gateway is switched off
after the second.
"""

import argparse
import json
from pathlib import Path
from typing import NamedTuple

from network import CHAINS, Servers
from sketch import Peak, Sketch
from sockets import Sockets

DNS_PORT, TLS_PORT, HTTPS_PORT, MQTT_PORT, FILES_PORT = 53, 4433, 443, 8883, 8000
HOST = "www.example.com"
LOOPS = 4


class Run(NamedTuple):
    peak: Peak
    serial: list[str]
    dialled: list[str]
    published: list[str]


def connect(
    sketch: Sketch, servers: Servers, chain: str, group: str, origin: str = ""
) -> dict[int, int]:
    """Start the servers that a sketch needs, make it trust them, and return their ports."""
    dns = servers.dns(65537, has_ecdsa=chain == "ecdsa")
    sketch.replace("kRoot20326", dns.anchor)
    for name in "kBroker", "kHost":
        sketch.replace(name, HOST.encode() + b"\0")
    ports = {DNS_PORT: dns.gateway}
    if "br_ssl_client_reset" not in sketch.machine.symbols:
        return ports
    folder = Path(origin) if origin else servers.chain(chain, HOST)
    ports[TLS_PORT] = servers.tls_gateway()
    ports[HTTPS_PORT] = servers.https(folder, "-groups", f"{group}:P-256", "-serverpref")
    if not origin:
        sketch.trust(*servers.root(folder))
        ports[MQTT_PORT] = servers.broker(folder, f"{group}:P-256")
    return ports


def run_example(
    elf: str, servers: Servers, chain: str, group: str, files: str = "", origin: str = ""
) -> Run:
    sketch = Sketch(elf, has_locked_chip=True)
    ports = connect(sketch, servers, chain, group, origin) if chain else {}
    if files:
        ports[FILES_PORT] = servers.files(files)
    with Sockets(sketch.machine, ports) as network:
        sketch.set_up()
        for count in range(LOOPS if chain else 1):
            if count == LOOPS // 2:
                ports.pop(DNS_PORT)
                ports.pop(TLS_PORT, None)
            sketch.machine.run("runLoop")
            network.drop_all()
    published = servers.published(ports[MQTT_PORT]) if MQTT_PORT in ports else []
    return Run(sketch.peak(), sketch.serial().splitlines(), network.dialled, published)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("elf", help="a sketch that is linked with extras/board")
    parser.add_argument("--chain", choices=CHAINS, default="", help="serve DNS and TLS with this")
    parser.add_argument("--group", default="X25519", help="the origin's key exchange")
    parser.add_argument("--files", default="", help="serve this directory by HTTP")
    parser.add_argument("--origin", default="", help="serve HTTPS with leaf.pem and leaf.key here")
    options = parser.parse_args()
    with Servers() as servers:
        run = run_example(
            options.elf, servers, options.chain, options.group, options.files, options.origin
        )
    print(json.dumps(run._asdict() | {"peak": run.peak._asdict(), "free": run.peak.free}))


if __name__ == "__main__":
    main()
