"""How each of the two tools is started, and how its report is read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sandbox import Command

# It walks a repository and reads its Markdown, which no checker can avoid.
GREP = ["grep", "-r", "--count", "--include=*.md", "--exclude-dir=.git", "tools", "."]


@dataclass(frozen=True)
class Checker:
    command: Command
    files_checked: Callable[[Any], int]
    findings_key: str


@dataclass(frozen=True)
class Server:
    command: Command
    has_index: bool


def agentmd_checker(binary: Path) -> Checker:
    command: Command = [binary, "check", "--format", "json", "."]
    return Checker(command, lambda report: len(report["files"]), "findings")


def agentmd_server(binary: Path) -> Server:
    return Server([binary, "server"], has_index=True)


def agnix_checkers(roots: list[Path]) -> list[Checker]:
    # By default it refuses a tree of more than 10,000 files.
    arguments = ["--format", "json", "--max-files", "1000000", "."]
    return [
        Checker([program, *arguments], lambda report: int(report["files_checked"]), "diagnostics")
        for program in installed(roots, "agnix")
    ]


def agnix_server(roots: list[Path]) -> Server | None:
    programs = installed(roots, "agnix-lsp")
    return Server([programs[0]], has_index=False) if programs else None


def installed(roots: list[Path], name: str) -> list[Path]:
    return [root / "bin" / name for root in roots if (root / "bin" / name).exists()]
