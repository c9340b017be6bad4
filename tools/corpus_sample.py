#!/usr/bin/env python3
"""Count the errors and warnings in a folder of repositories, and draw a seeded sample of them to label.

Each subfolder is one repository. If the folder has a KINDS.tsv, only the files in its first column count.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SHOWN_CHARACTERS = 240
# Their lines are never shown.
SECRET_RULES = {"aws-access-key", "github-token", "literal-secret", "openai-key", "private-key"}


@dataclass(frozen=True, order=True)
class Finding:
    repository: str
    path: str  # empty for a finding about the whole repository
    line: int  # 0 for a finding without a range
    column: int
    rule: str
    severity: str
    message: str


def check(binary: Path, repository: Path) -> Iterator[Finding]:
    """The errors and warnings of one repository."""
    done = subprocess.run(
        [binary, "check", ".", "--format", "json"], cwd=repository, capture_output=True, check=False
    )
    if done.returncode not in (0, 1):
        print(
            f"{repository.name}: not checked: {done.stderr.decode(errors='replace').strip()}",
            file=sys.stderr,
        )
        return
    for found in json.loads(done.stdout)["findings"]:
        if found["severity"] == "info":
            continue
        start = found["range"]["start"] if found["range"] else {"line": 0, "column": 0}
        yield Finding(
            repository.name,
            found["path"] or "",
            start["line"],
            start["column"],
            found["rule"],
            found["severity"],
            found["message"],
        )


def counted(findings: list[Finding], corpus: Path) -> list[Finding]:
    kinds = corpus / "KINDS.tsv"
    if not kinds.exists():
        return findings
    files = {row.split("\t")[0] for row in kinds.read_text(encoding="utf-8").splitlines()[1:]}
    return [
        found for found in findings if not found.path or f"{found.repository}/{found.path}" in files
    ]


def draw(findings: list[Finding], size: int, per_repository: int, seed: int) -> list[Finding]:
    shuffled = random.Random(seed).sample(findings, len(findings))
    taken: Counter[str] = Counter()
    sample: list[Finding] = []
    for finding in shuffled:
        if len(sample) < size and taken[finding.repository] < per_repository:
            taken[finding.repository] += 1
            sample.append(finding)
    return sorted(sample)


def source_lines(corpus: Path, finding: Finding, context: int) -> Iterator[str]:
    if not finding.line or finding.rule in SECRET_RULES:
        return
    lines = (corpus / finding.repository / finding.path).read_bytes().splitlines()
    for number in range(
        max(1, finding.line - context), min(len(lines), finding.line + context) + 1
    ):
        is_own = number == finding.line
        start = max(0, finding.column - SHOWN_CHARACTERS // 2) if is_own else 0
        text = lines[number - 1].decode(errors="replace")[start : start + SHOWN_CHARACTERS]
        if text.strip():
            yield f"  {'>' if is_own else ' '} {text}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path)
    parser.add_argument("corpus", type=Path, help="a folder with one checkout in each subfolder")
    parser.add_argument("--size", type=int, default=100, help="findings in the sample")
    parser.add_argument(
        "--per-repository", type=int, help="the most that one repository adds to the sample"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rule", help="sample only this rule")
    parser.add_argument("--context", type=int, default=1, help="source lines shown on either side")
    args = parser.parse_args()

    repositories = sorted(folder for folder in args.corpus.iterdir() if folder.is_dir())
    everything = sorted(
        finding for folder in repositories for finding in check(args.binary.resolve(), folder)
    )
    findings = counted(everything, args.corpus)
    with_findings = len({finding.repository for finding in findings})
    print(
        f"{len(findings)} errors and warnings, in {with_findings} of {len(repositories)} repositories\n"
    )
    for rule, count in Counter(finding.rule for finding in findings).most_common():
        print(f"{count:5} {rule}")

    pool = [finding for finding in findings if args.rule in (None, finding.rule)]
    sample = draw(pool, args.size, args.per_repository or args.size, args.seed)
    print(f"\nSample of {len(sample)}, seed {args.seed}")
    for number, finding in enumerate(sample, 1):
        place = f"{finding.repository}/{finding.path}:{finding.line}"
        print(f"{number}. {place} {finding.severity} {finding.rule}: {finding.message}")
        for line in source_lines(args.corpus, finding, args.context):
            print(line)


if __name__ == "__main__":
    main()
