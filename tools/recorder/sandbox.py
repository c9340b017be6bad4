"""Isolation: no network but loopback, no inherited environment, no real home."""

import os
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from probes import write_project

DUMMY_KEY = "dummy-not-a-key"
TIME_LIMIT_SECONDS = 120
TREE_TIME_LIMIT_SECONDS = 900

Command = Sequence[str | Path]


class RecorderError(Exception):
    """The recorder could not observe. This is never evidence about a runtime."""


def in_new_network_namespace(command: Command) -> Command:
    bring_up_loopback = 'ip link set lo up && exec "$@"'
    return ["unshare", "--map-root-user", "--net", "sh", "-c", bring_up_loopback, "sh", *command]


def unprivileged(command: Command) -> Command:
    """The command as it runs for a user who is not root."""
    return ["unshare", "--map-user=65534", "--map-group=65534", *command]


def require_loopback_only() -> None:
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        raise RecorderError(f"refusing to start a runtime with network interfaces {interfaces}")


@dataclass(frozen=True)
class Sandbox:
    """A throwaway project and home folder."""

    project: Path
    home: Path

    @contextmanager
    def start(
        self, command: Command, env: dict[str, str], time_limit: float | None = TIME_LIMIT_SECONDS
    ) -> Iterator["subprocess.Popen[str]"]:
        """Start a runtime in the project. It and its children end with the block."""
        require_loopback_only()
        private = dict.fromkeys(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"], str(self.home))
        with (
            (self.home / "stderr.log").open("w") as stderr,
            subprocess.Popen(
                command,
                cwd=self.project,
                env={"PATH": "/usr/bin:/bin", **private, **env},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
                start_new_session=True,
            ) as process,
        ):

            def end_process_group() -> None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

            watchdog = threading.Timer(time_limit or threading.TIMEOUT_MAX, end_process_group)
            watchdog.start()
            try:
                yield process
            finally:
                watchdog.cancel()
                end_process_group()

    def run(self, command: Command, env: dict[str, str]) -> str:
        """Run a runtime to its end and return its standard output."""
        with self.start(command, env) as process:
            output, _ = process.communicate()
        if process.returncode < 0:
            raise self.failure(f"timed out or ended by signal {-process.returncode}")
        return output

    def stderr(self) -> str:
        return (self.home / "stderr.log").read_text(errors="replace")

    def failure(self, what: str) -> RecorderError:
        return RecorderError(f"{what}: {self.stderr().strip()[-400:]}")


@contextmanager
def sandbox(files: dict[str, str], parent: str | None = None) -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
        box = Sandbox(Path(folder, "project"), Path(folder, "home"))
        box.home.mkdir()
        write_project(box.project, files)
        yield box
