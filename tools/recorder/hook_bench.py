"""A project with agentmd's hook on the path, and what comes of an agent's write in it."""

import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from mock_model import text_of
from probes import write_files
from sandbox import RecorderError
from stage import Stage, staged
from trees import Tree
from turn import Turn

REPOSITORY = Path(__file__).resolve().parents[2]
MANUAL = REPOSITORY / "docs/agent-hooks.md"
# The real program, with a copy kept of what goes in and comes out.
WRAPPER = """#!/bin/bash
set -o pipefail
tee -a {folder}/hook-input | {binary} "$@" 2>>{folder}/hook-output | tee -a {folder}/hook-output
"""


@dataclass(frozen=True)
class Change:
    """Lines to replace in a file. Without `old`, `new` is all of the file."""

    path: str
    new: str
    old: str = ""


@dataclass(frozen=True)
class Outcome:
    # The runtime's requests for approval.
    questions: str
    # What the model's next request holds after the prompt.
    told: str


Write = Callable[[Change], Outcome]


@dataclass(frozen=True)
class Bench:
    stage: Stage
    node_modules: Path

    def add_documented_file(self, path: str) -> None:
        """The hook file is taken from the manual, so that the manual is what is tested."""
        block = re.search(rf"`{re.escape(path)}`:\n\n```json\n([^`]+)```", MANUAL.read_text())
        if not block:
            raise RecorderError(f"{MANUAL.name} does not show {path}")
        write_files(self.stage.box.project, {path: block[1]})

    def take_log(self, name: str) -> str:
        """The `hook-input` or `hook-output` since it was last taken."""
        log = self.stage.box.home / name
        text = log.read_text() if log.exists() else ""
        log.unlink(missing_ok=True)
        return text


Start = Callable[[Bench], AbstractContextManager[Write]]


@contextmanager
def bench(files: dict[str, str], binary: Path, node_modules: Path) -> Iterator[Bench]:
    with staged(Tree("hooks", "", files, {}, [])) as stage:
        home = stage.box.home
        wrapper = WRAPPER.format(folder=shlex.quote(str(home)), binary=shlex.quote(str(binary)))
        write_files(home.parent / "bin", {"agentmd": wrapper})
        yield Bench(stage, node_modules)


class User:
    """Refuses what agentmd asks about, and approves what the runtime would have asked anyway."""

    def __init__(self) -> None:
        self.questions: list[str] = []

    def approves(self, request: object) -> bool:
        question = text_of(request)
        self.questions.append(question)
        return "agentmd: this edit" not in question

    def outcome(self, turn: Turn) -> Outcome:
        if not turn.call_id:
            raise RecorderError("the write was never made")
        # An answer's id counts the requests so far, so it is the index of the next one.
        following = turn.model.requests[int(turn.call_id.removeprefix("call_")) :]
        told = text_of(following[:1]).partition(turn.prompt)[2]
        return Outcome("\n".join(self.questions), told)
