"""The servers of a load run, all on loopback."""

import re
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from programs import Installation, run
from zones import Zones

LOCALHOST_QUERY = bytes.fromhex("0001 0100 0001 0000 0000 0000") + b"\x09localhost\0\0\1\0\1"
#: Without this a full collection leaves some garbage in place, and it counts as live.
NO_DEAD_OBJECTS = "-XX:MarkSweepDeadRatio=0"


@dataclass
class Server:
    """A running server. Only ours have a metrics port."""

    pid: int
    port: int
    metrics_port: int

    def metric(self, series: str) -> float:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{self.metrics_port}/metrics", timeout=30) as page:
            found = re.search(rf"^{re.escape(series)} (\S+)$", page.read().decode(), re.MULTILINE)
        if not found:
            raise RuntimeError(f"the server has no metric {series}")
        return float(found[1])

    def cpu_seconds(self) -> float:
        """Reads the clock that clock_getcpuclockid would give, which counts nanoseconds."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def memory_mib(self, field: str) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(field + r":\s*(\d+)", status)[0]) / 2**10


def free_port() -> int:
    with socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        tcp.bind(("127.0.0.1", 0))
        udp.bind(tcp.getsockname())
        return int(udp.getsockname()[1])


class Lab:
    def __init__(self, zones: Zones) -> None:
        self.zones = zones
        self.dir = zones.dir
        self.release = zones.release

    @contextmanager
    def nsd(self) -> Iterator[Server]:
        port = free_port()
        zones = {name: name.rstrip(".") or "root" for name in self.zones.names}
        (self.dir / "nsd.conf").write_text(
            f'server:\n ip-address: 127.0.0.1@{port}\n zonesdir: "{self.dir}"\n xfrdir: "."\n'
            ' username: ""\n chroot: ""\n database: ""\n pidfile: ""\n xfrdfile: ""\n'
            ' zonelistfile: "zone.list"\n rrl-ratelimit: 0\n minimal-responses: yes\n'
            "remote-control:\n control-enable: no\n"
            + "".join(f'zone:\n name: "{z}"\n zonefile: "{f}.zone"\n' for z, f in zones.items())
        )
        with self._serving(["nsd", "-d", "-c", "nsd.conf"], port, 0) as server:
            yield server

    @contextmanager
    def unbound(self, upstream: Server, threads: int, device: Installation) -> Iterator[Server]:
        """Validates, as the daemon does. Its caches have their default sizes."""
        port = free_port()
        config = self.dir / f"unbound-{port}.conf"
        config.write_text(
            f'server:\n interface: 127.0.0.1@{port}\n directory: "{self.dir}"\n'
            ' username: ""\n chroot: ""\n pidfile: ""\n use-syslog: no\n do-ip6: no\n'
            " outgoing-interface: 127.0.0.1\n do-not-query-localhost: no\n"
            ' trust-anchor-file: "anchor.ds"\n trust-anchor-signaling: no\n'
            f" num-threads: {threads}\n"
            f'forward-zone:\n name: "."\n forward-addr: 127.0.0.1@{upstream.port}\n'
        )
        with self._serving([device.peer("unbound"), "-d", "-c", str(config)], port, 0) as server:
            yield server

    @contextmanager
    def dnsmasq(self, upstream: Server, device: Installation) -> Iterator[Server]:
        port = free_port()
        anchor = ",".join((self.dir / "anchor.ds").read_text().split()[-4:])
        command = [device.peer("dnsmasq"), "--keep-in-foreground", "--conf-file=/dev/null"]
        command += ["--no-resolv", "--no-hosts", "--pid-file=", "--log-facility=-"]
        command += ["--listen-address=127.0.0.1", "--bind-interfaces", f"--port={port}"]
        command += [f"--server=127.0.0.1#{upstream.port}", "--address=/localhost/127.0.0.1"]
        command += ["--dnssec", f"--trust-anchor=.,{anchor}", "--cache-size=1000"]
        with self._serving(command, port, 0) as server:
            yield server

    @contextmanager
    def gateway(self, upstream: Server, *options: str) -> Iterator[Server]:
        jvm = ["-Xmx128m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", NO_DEAD_OBJECTS]
        command = ["env", "MALLOC_ARENA_MAX=2", *self.release.command("csprop-resolver", *jvm)]
        with self._jar(command, [f"--upstream=127.0.0.1:{upstream.port}", *options]) as server:
            yield server

    @contextmanager
    def daemon(
        self, gateway: Server, command: list[str], check: str = "--require-proofs"
    ) -> Iterator[Server]:
        options = [f"--gateway=127.0.0.1:{gateway.port}", "-a", "anchor.ds", check]
        with self._jar(command, [*options, f"--state=state-{free_port()}"]) as server:
            yield server

    @contextmanager
    def tls(self) -> Iterator[tuple[str, str]]:
        """Yields the URL of an origin under `ca.pem`, and the address of a TLS gateway."""
        tls = self.release.command("csprop-tls")
        run(*tls, "ca", "127.0.0.1", cwd=self.dir)
        origin, gateway = (f"127.0.0.1:{free_port()}" for _ in range(2))
        identity = ["--cert=127.0.0.1.pem", "--key=127.0.0.1.key"]
        with (
            self._serving([*tls, "testbed", f"--listen={origin}", *identity], 0, 0),
            self._serving([*tls, "gateway", f"--listen={gateway}"], 0, 0),
        ):
            yield f"https://{origin}/", gateway

    @contextmanager
    def _jar(self, command: list[str], options: list[str]) -> Iterator[Server]:
        port, metrics = free_port(), free_port()
        serve = ["serve", f"--listen=127.0.0.1:{port}", f"--metrics={metrics}", *options]
        with self._serving(command + serve, port, metrics) as server:
            yield server

    @contextmanager
    def _serving(self, command: list[str], port: int, metrics: int) -> Iterator[Server]:
        """Waits until a peer answers DNS, or one of our servers says that it listens."""
        with tempfile.NamedTemporaryFile(dir=self.dir, delete=False) as out:
            log = Path(out.name)
            process = subprocess.Popen(command, cwd=self.dir, stdout=out, stderr=out)
        is_peer = port and not metrics
        try:
            deadline = time.monotonic() + 120
            while not (_answers(port) if is_peer else "listening on" in log.read_text()):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start: {log.read_text()}")
                time.sleep(0.1)
            yield Server(process.pid, port, metrics)
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} ended under load: {log.read_text()}")
        finally:
            process.terminate()
            process.wait()


def _answers(port: int) -> bool:
    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.settimeout(1)
        try:
            client.connect(("127.0.0.1", port))
            client.send(LOCALHOST_QUERY)
            return bool(client.recv(2048))
        except OSError:
            return False
