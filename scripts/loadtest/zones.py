"""The signed zones of a load run."""

import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import Installation, run

#: Each zone has this many wildcards and hosts: `*.K` and `hK` have the address 192.0.2.K.
BUCKETS = 200
EXPONENTS = {"e65537": 65537, "e65541": 65541}
#: Top-level zones whose children are signed as they are, by ldns's name for the algorithm.
CHAINS = {"p256": "ECDSAP256SHA256", "rsa": "RSASHA256"}
APEX = "$TTL 86400\n$ORIGIN {}\n@ SOA ns.invalid. a.invalid. 1 9 9 9 3600\n@ NS ns.invalid.\n"


class Zones:
    """An RSA root over a signed zone for each exponent, the unsigned `plain`, and the CHAINS.

    Each of those has the zone `known`, with `count` hosts, and as many zones `zK` with one.
    """

    def __init__(self, directory: Path, release: Installation, count: int) -> None:
        self.dir = directory
        self.release = release
        self.names = ["plain."]
        wildcards = "".join(f"*.{k} A 192.0.2.{k}\n" for k in range(BUCKETS))
        (directory / "plain.zone").write_text(APEX.format("plain.") + wildcards)
        root = "plain. NS ns.invalid.\n"
        for zone, exponent in EXPONENTS.items():
            content = wildcards + _hosts(BUCKETS) + "*.forged A 192.0.2.251\n"
            root += self._sign(f"{zone}.", self._rsa_keys(exponent), content)
            signed = directory / f"{zone}.zone"
            signed.write_text(signed.read_text().replace("192.0.2.251", "203.0.113.66"))
        for zone, algorithm in CHAINS.items():
            root += self._chain(zone, algorithm, count)
        delegation = self._sign(".", self._rsa_keys(65537), root)
        (directory / "anchor.ds").write_text(delegation.split("\n", 1)[1])

    def _chain(self, top: str, algorithm: str, count: int) -> str:
        def keys() -> list[str]:
            make = ("ldns-keygen", "-a", algorithm, "-b", "2048")
            return [run(*make, *flag, ".", cwd=self.dir).strip() for flag in (["-k"], [])]

        # Every validator reads a zone's keys afresh, so the children can share theirs.
        shared = keys()
        with ThreadPoolExecutor(4) as pool:
            children = pool.map(
                lambda k: self._sign(f"z{k}.{top}.", shared, _hosts(1)), range(count)
            )
            known = self._sign(f"known.{top}.", keys(), _hosts(count))
            return self._sign(f"{top}.", keys(), known + "".join(children))

    def _rsa_keys(self, exponent: int) -> list[str]:
        make = (*self.release.command("csprop-resolver"), "zone-key", ".", f"--exponent={exponent}")
        return [run(*make, *flag, cwd=self.dir).strip() for flag in (["--ksk"], [])]

    def _sign(self, origin: str, keys: list[str], content: str) -> str:
        """Writes the signed zone, and returns its NS and DS records."""
        self.names.append(origin)
        with tempfile.TemporaryDirectory(dir=self.dir) as name:
            work = Path(name)
            for key in keys:
                public = (self.dir / f"{key}.key").read_text()
                (work / f"{key}.key").write_text(re.sub(r"(?m)^\.(?=\s)", origin, public))
                shutil.copy(self.dir / f"{key}.private", work)
            (work / "in").write_text(APEX.format(origin) + content)
            run(
                "ldns-signzone",
                "-f",
                f"../{origin}zone".replace("/.", "/root."),
                "in",
                *keys,
                cwd=work,
            )
            ds = run("ldns-key2ds", "-n", "-2", f"{keys[0]}.key", cwd=work)
        return f"{origin} NS ns.invalid.\n{ds}"


def address(k: int) -> bytes:
    """Returns that of the host `hK`."""
    return bytes([192, 0, 2, k % BUCKETS])


def _hosts(count: int) -> str:
    return "".join(f"h{k} A 192.0.2.{k % BUCKETS}\n" for k in range(count))
