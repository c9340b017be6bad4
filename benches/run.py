"""Measure agentmd beside agnix, offline, and compare the ratios with the targets.

Exit status: 0 every target is met, 1 one is missed, 2 something could not be measured.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import peer
from sandbox import BenchmarkError, has_network
from scenarios import SCENARIOS, Setup
from table import NOT_MEASURED, Row, as_markdown, as_text
from trees import Trees

REPOSITORY = Path(__file__).resolve().parent.parent
MET, MISSED, FAILED = 0, 1, 2


def absolute(text: str) -> Path:
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/run.py", description=__doc__)
    add = parser.add_argument
    add("--binary", type=absolute, metavar="PATH", help="default: build a release binary")
    add("--corpus", type=absolute, metavar="DIR", help="a folder with one folder per repository")
    add("--only", action="append", choices=SCENARIOS, help="repeatable (default: all)")
    add("--rounds", type=int, default=5, metavar="N", help="runs of each side (default: 5)")
    add("--trees", type=absolute, metavar="DIR", help="keep and reuse the generated trees here")
    add("--markdown", action="store_true", help="print the table of docs/performance.md")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def build_agentmd() -> Path:
    target = REPOSITORY / "target"
    command = ["cargo", "build", "--release", "--locked", "--target-dir", str(target)]
    if subprocess.run(command, cwd=REPOSITORY, check=False).returncode:
        raise BenchmarkError("could not build agentmd")
    return target / "release/agentmd"


def restart_offline(binary: Path) -> None:
    """Installing needs the network and measuring must not have it."""
    unshare = ["unshare", "--map-root-user", "--net"]
    # Its own failure has status 1, which would read as a missed target.
    if subprocess.run([*unshare, "true"], check=False).returncode:
        raise BenchmarkError("could not make a network namespace")
    os.execvp(unshare[0], [*unshare, sys.executable, *sys.argv, "--binary", str(binary)])


def measure(setup: Setup, names: list[str], is_markdown: bool) -> int:
    rows: list[Row] = []
    has_failed = False
    for name in names:
        print(f"measuring {name}", file=sys.stderr)
        try:
            rows += SCENARIOS[name](setup)
        except BenchmarkError as error:
            print(f"error: {error}", file=sys.stderr)
            rows.append(Row(name, "could not be measured"))
            has_failed = True
    print(as_markdown(rows) if is_markdown else as_text(rows))
    if has_failed or any(row.peer == NOT_MEASURED for row in rows):
        return FAILED
    return MISSED if any(row.is_met is False for row in rows) else MET


def main() -> int:
    arguments = parse_arguments()
    peer_roots = peer.install(REPOSITORY / ".cache")
    binary = arguments.binary or build_agentmd()
    if has_network():
        restart_offline(binary)
    with tempfile.TemporaryDirectory() as scratch:
        trees = Trees(arguments.trees or Path(scratch).resolve())
        setup = Setup(binary, peer_roots, trees, arguments.corpus, arguments.rounds)
        return measure(setup, arguments.only or list(SCENARIOS), arguments.markdown)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchmarkError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(FAILED)
