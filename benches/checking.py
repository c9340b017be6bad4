"""Measuring one run of a command."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from agents import PLANTED_VALUE
from sandbox import BenchmarkError, Command, peak_megabytes, started
from sides import Checker
from trees import Tree

TIME_LIMIT_SECONDS = 50
FINISHED_STATUSES = (0, 1)


class Unfinished(BenchmarkError):
    """The command was stopped at the time limit."""


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    output: bytes


@dataclass(frozen=True)
class Check:
    cpu_seconds: float
    files: int
    planted_faults: int


def run(command: Command, root: Path) -> Run:
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        with started(command, root, output, TIME_LIMIT_SECONDS) as process:
            _, status, usage = os.wait4(process.pid, 0)
            is_late = time.perf_counter() - began >= TIME_LIMIT_SECONDS
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in FINISHED_STATUSES and not is_late:
                raise BenchmarkError(f"ended with status {process.returncode}")
        if process.returncode not in FINISHED_STATUSES:
            raise Unfinished(f"{command[0]} did not finish {root} in {TIME_LIMIT_SECONDS} s")
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, output.read())


def seconds_to_print(command: Command, root: Path, expected: str) -> float:
    """The CPU time of a command whose output shows by `expected` that it did the work."""
    finished = run(command, root)
    if expected.encode() not in finished.output:
        raise BenchmarkError(f"{command[1]} in {root} did not print `{expected}`")
    return finished.cpu_seconds


def check(checker: Checker, root: Path) -> Check:
    finished = run(checker.command, root)
    try:
        report = json.loads(finished.output)
    except ValueError as error:
        raise BenchmarkError(f"{checker.command[0]} printed no report for {root}") from error
    faults = sum(PLANTED_VALUE in finding["message"] for finding in report[checker.findings_key])
    return Check(finished.cpu_seconds, checker.files_checked(report), faults)


def seconds_to_check(checker: Checker, tree: Tree) -> float:
    checked = check(checker, tree.root)
    if checked.files < tree.agents or checked.planted_faults != tree.faults:
        raise BenchmarkError(
            f"{checker.command[0]} counted {checked.files} files and {checked.planted_faults} "
            f"planted faults in {tree.root}, which has {tree.agents} and {tree.faults}"
        )
    return checked.cpu_seconds


def megabytes_to_check(checker: Checker, tree: Tree) -> float:
    """The report must be longer than a pipe holds, so that the process lives until it is read."""
    peak = None
    with started(checker.command, tree.root, subprocess.PIPE, TIME_LIMIT_SECONDS) as process:
        assert process.stdout
        while process.stdout.read(1 << 14):
            peak = peak_megabytes(process) or peak
        if process.wait() not in FINISHED_STATUSES or peak is None:
            raise BenchmarkError(f"ended with status {process.returncode} and a peak of {peak}")
    return peak
