"""The programs that a load run starts, and how their users would start them."""

import os
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
JAVA_BIN = os.environ["JAVA_HOME"] + "/bin/" if os.environ.get("JAVA_HOME") else ""


def run(*command: str, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1200)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stdout}{done.stderr}")
    return done.stdout


@dataclass(frozen=True)
class Installation:
    """The unpacked release archive, on this machine's programs or on Debian's under `root`."""

    home: Path
    cache: Path
    root: Path | None = None

    @staticmethod
    def unpack(directory: Path) -> "Installation":
        archive = run(str(PROJECT / "scripts/release"), "--no-build", str(directory)).strip()
        home = directory / "csprop"
        home.mkdir()
        run("tar", "-xzf", archive, "--strip-components=1", cwd=home)
        return Installation(home, directory / "cache")

    def on_i386(self) -> "Installation":
        script = str(PROJECT / "scripts/debian-root")
        return replace(self, root=Path(run(script, "i386", "unbound", "dnsmasq-base").strip()))

    def without_archive(self) -> "Installation":
        """As on a read-only disk."""
        return replace(self, cache=Path(os.devnull) / "cache")

    def command(self, name: str, *java_options: str) -> list[str]:
        """Returns what runs a launcher."""
        java = [f"JAVA_HOME={self.root}/usr/lib/jvm/default-java"] if self.root else []
        settings = [f"CACHE_DIRECTORY={self.cache}", "JAVA_OPTS=" + " ".join(java_options)]
        return ["env", *java, *settings, str(self.home / "bin" / name)]

    def daemon(self, *java_options: str) -> list[str]:
        """Returns what runs the validator with the options of its systemd unit."""
        unit = (self.home / "deploy/systemd/csprop-validator.service").read_text()
        own = re.findall(r'"JAVA_OPTS=(.*)"', unit)
        return self.command("csprop-validator", *own, *java_options)

    def peer(self, name: str) -> str:
        return f"{self.root}/usr/sbin/{name}" if self.root else name
