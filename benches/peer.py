"""Installing the peer, agnix, in both builds that its makers publish."""

import os
import subprocess
import sys
from pathlib import Path

from sandbox import BenchmarkError

WHEEL_VERSION = "0.59.3"
CRATES_VERSION = "0.60.3"
CRATES = ("agnix-cli", "agnix-lsp")
INSTALL_VARIABLE = "AGENTMD_BENCH_PEER"

# Published crates lose their workspace's release profile. Without it the peer would be slower
# than the binaries that its makers ship.
RELEASE_PROFILE = {
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "3",
    "CARGO_PROFILE_RELEASE_LTO": "fat",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "1",
    "CARGO_PROFILE_RELEASE_PANIC": "abort",
    "CARGO_PROFILE_RELEASE_STRIP": "true",
}


def run(command: list[str], environment: dict[str, str]) -> None:
    if subprocess.run(command, env=os.environ | environment, check=False).returncode:
        raise BenchmarkError(f"failed: {' '.join(command)}")


def install_wheel(root: Path) -> Path:
    """It has the checker, but no language server."""
    if not (root / "bin/agnix").exists():
        run([sys.executable, "-m", "venv", str(root)], {})
        run([str(root / "bin/pip"), "install", "--quiet", f"agnix=={WHEEL_VERSION}"], {})
    return root


def install_crates(root: Path) -> Path:
    record = root / ".crates.toml"
    installed = record.read_text() if record.exists() else ""
    for crate in CRATES:
        if f'"{crate} {CRATES_VERSION} ' not in installed:
            command = ["cargo", "install", "--locked", f"{crate}@{CRATES_VERSION}"]
            command += ["--root", str(root), "--target-dir", str(root / "target")]
            run(command, RELEASE_PROFILE)
    return root


def install(cache: Path) -> list[Path]:
    """The roots of the installs. The `bin` of each holds the checker, the server or both."""
    if named := os.environ.get(INSTALL_VARIABLE):
        return [Path(root).resolve() for root in named.split(os.pathsep)]
    return [
        install_wheel(cache / f"agnix-{WHEEL_VERSION}"),
        install_crates(cache / f"agnix-{CRATES_VERSION}"),
    ]
