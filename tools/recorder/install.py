"""Runtimes come from npm, one folder for each version."""

import json
import subprocess
from pathlib import Path

from runtime import Runtime


def install(runtime: Runtime, version: str, cache: Path) -> Path:
    """Install a version or a tag such as `latest`, and return its `node_modules`."""
    folder = cache / f"{runtime.name}@{version}"
    node_modules = folder / "node_modules"
    # npm writes this file last.
    is_complete = (node_modules / ".package-lock.json").exists()
    if is_complete and installed_version(runtime, node_modules) == version:
        return node_modules
    # Install scripts would run outside the sandbox, and no runtime needs them.
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", "--save-exact"]
    package = f"{runtime.npm_package}@{version}"
    command = ["npm", "install", "--prefix", str(folder), *options, package]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return node_modules


def installed_version(runtime: Runtime, node_modules: Path) -> str:
    manifest = json.loads((node_modules / runtime.npm_package / "package.json").read_bytes())
    return str(manifest["version"])
