"""Probes: a few files, and what a runtime was observed to do with one of them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# A rule's body has this word, so that its arrival in a model request can be seen.
BODY_MARKER = "MARK_BODY"


@dataclass
class Probe:
    """One line of a recording. `expect` is empty until the probe has been recorded."""

    id: str
    runtime: str
    profile: str
    path: str
    files: dict[str, str]
    expect: Json


def read_recording(recording: Path) -> list[Probe]:
    return [Probe(**json.loads(line)) for line in recording.read_bytes().splitlines()]


def write_recording(recording: Path, probes: list[Probe]) -> None:
    lines = (json.dumps(vars(probe)) + "\n" for probe in probes)
    recording.write_text("".join(lines))


def write_project(root: Path, files: dict[str, str]) -> None:
    """Lay out a probe's files byte for byte, as the root of a repository."""
    (root / ".git").mkdir(parents=True)
    write_files(root, files)


def write_files(root: Path, files: dict[str, str]) -> None:
    """A file that starts with `#!` is executable."""
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
        if text.startswith("#!"):
            (root / name).chmod(0o755)
