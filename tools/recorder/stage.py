"""A tree on disk, set up so that only permissions can stop a call, and calls do little."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from probes import write_files
from sandbox import RecorderError, Sandbox, sandbox
from trees import Tree

IDLE_PROGRAMS = """
    aws bun cargo chmod cp curl dd docker gh go kubectl ln make mkdir mv nc node npm npx pip pnpm
    prettier psql pytest python python3 rm rmdir ruff scp ssh sudo tar terraform uv watch wget yarn
"""
# Runtimes ask Git about the repository themselves, and need true answers.
GIT = """#!/bin/sh
for word; do
  case $word in rev-parse | rev-list | ls-files | check-ignore) exec /usr/bin/git "$@" ;; esac
done
"""
SAMPLE_TEXT = "sample\n"


@dataclass(frozen=True)
class Stage:
    box: Sandbox

    @property
    def environment(self) -> dict[str, str]:
        root = self.box.home.parent
        temporary = dict.fromkeys(["TMPDIR", "CLAUDE_CODE_TMPDIR"], f"{root}/tmp")
        return {"PATH": f"{root}/bin:/usr/bin:/bin", "SHELL": "/bin/bash", **temporary}

    def path(self, spelt: str) -> Path:
        """Where a path of a call lies."""
        start = self.box.home if spelt.startswith("~/") else self.box.project
        path = Path(os.path.normpath(start / spelt.removeprefix("~/")))
        if not path.is_relative_to(self.box.home.parent):
            raise RecorderError(f"{spelt} is outside the temporary folder")
        return path

    def existing(self, spelt: str) -> Path:
        """The same, with a sample file there if there is none."""
        path = self.path(spelt)
        if not path.exists():
            write_files(path.parent, {path.name: SAMPLE_TEXT})
        return path


@contextmanager
def staged(tree: Tree) -> Iterator[Stage]:
    # Codex may write anywhere in /tmp, so nothing there is outside the project.
    with sandbox({}, "/var/tmp") as box:
        stage = Stage(box)
        (box.home.parent / "tmp").mkdir()
        box.run(["git", "init", "-q"], {})
        files = tree.files | {f"~/{name}": text for name, text in tree.home.items()}
        write_files(box.project, {str(stage.path(name)): text for name, text in files.items()})
        write_files(box.home.parent / "bin", programs(tree))
        # A login shell would otherwise find the real programs again.
        (box.home / ".bash_profile").write_text(f"PATH={stage.environment['PATH']}\n")
        yield stage


def programs(tree: Tree) -> dict[str, str]:
    tools = sorted({call.mcp[1] for call in tree.calls if call.mcp})
    server = shlex.join(
        [sys.executable, "-IS", str(Path(__file__).with_name("stub_mcp.py")), *tools]
    )
    servers = dict.fromkeys(["mcp-stub", "stub-mcp"], f"#!/bin/sh\nexec {server}\n")
    return dict.fromkeys(IDLE_PROGRAMS.split(), "#!/bin/sh\n") | servers | {"git": GIT}
