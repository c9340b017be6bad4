"""Layouts: instruction files with a marker each, and which of them a runtime sent to the model."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from mock_model import text_of
from probes import Json, write_files
from sandbox import RecorderError, Sandbox, sandbox

MARKER = re.compile(r"MARK_\w+_X")


@dataclass
class Layout:
    """One line of a recording of context. The runtime starts in `cwd`, and then reads `file`.

    A path in `files` that starts with `~/` lies in the home folder.
    """

    id: str
    runtime: str
    files: dict[str, str]
    links: dict[str, str]
    cwd: str
    file: str | None
    loaded: list[str]
    not_loaded: list[str]

    def markers(self) -> dict[str, str]:
        """Each marked file's first marker."""
        found = {path: MARKER.search(text) for path, text in self.files.items()}
        return {path: marker[0] for path, marker in found.items() if marker}


@dataclass(frozen=True)
class Visit:
    """A layout on disk. The sandbox's project is the folder in which the runtime starts."""

    root: Path
    box: Sandbox
    source: Path | None

    def stored(self, path: str) -> Path:
        start = self.box.home if path.startswith("~/") else self.root
        return (start / path.removeprefix("~/")).resolve()


# Takes the `node_modules` folder that holds the runtime, and returns the requests that it made.
Visitor = Callable[[Path, Visit], list[Json]]


@contextmanager
def laid_out(layout: Layout) -> Iterator[Visit]:
    own = {path: text for path, text in layout.files.items() if not path.startswith("~/")}
    users = {path[2:]: text for path, text in layout.files.items() if path not in own}
    with sandbox(own) as box:
        write_files(box.home, users)
        for path, target in layout.links.items():
            (box.project / path).parent.mkdir(parents=True, exist_ok=True)
            (box.project / path).symlink_to(target)
        start = box.project / layout.cwd
        start.mkdir(parents=True, exist_ok=True)
        source = box.project / layout.file if layout.file else None
        yield Visit(box.project, Sandbox(start, box.home), source)


def arrived(layout: Layout, requests: list[Json]) -> set[str]:
    """The marked files whose marker is in some request."""
    if not requests:
        raise RecorderError("no model request")
    sent = text_of(requests)
    return {path for path, marker in layout.markers().items() if marker in sent}


def predicted(layout: Layout, visit: Visit, answer: Json) -> set[str]:
    """The marked files in an answer of `agentmd context`. A link counts as its target."""
    stored = {visit.stored(file["path"]) for file in answer["contexts"][0]["files"]}
    return {path for path in layout.markers() if visit.stored(path) in stored}


def differences(observed: set[str], other: set[str], whose: str) -> list[str]:
    missing = [f"{path} arrived, unlike in {whose}" for path in sorted(observed - other)]
    return missing + [
        f"{path} did not arrive, unlike in {whose}" for path in sorted(other - observed)
    ]


def read_layouts(recording: Path) -> list[Layout]:
    lines = recording.read_bytes().splitlines() if recording.exists() else []
    return [Layout(**json.loads(line)) for line in lines]


def write_layouts(recording: Path, layouts: list[Layout]) -> None:
    recording.write_text("".join(json.dumps(asdict(layout)) + "\n" for layout in layouts))
