"""Test `agentmd hook` in the real runtimes, offline, set up as docs/agent-hooks.md says.

Exit status: 0 all passed, 1 a case failed, 2 something could not be observed.
"""

import argparse
import signal
import subprocess
import sys
import traceback
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import hook_claude_code
import hook_codex
import hook_copilot_cli
import hook_gemini_cli
from hook_bench import REPOSITORY, Start, bench
from hook_cases import FILES, Case, Effect, all_cases, faults, misquoted, policy_edit, widening
from install import install
from record import AGREES, DIFFERS, FAILED, report
from registry import RUNTIMES
from sandbox import RecorderError, in_new_network_namespace


@dataclass(frozen=True)
class Run:
    runtime: str
    mode: str
    start: Start
    cases: list[Case]


def claude_run(mode: str, cases: list[Case]) -> Run:
    return Run("claude-code", mode, partial(hook_claude_code.start, mode=mode), cases)


WITHOUT_ASKING = [*all_cases(Effect.REFUSED), misquoted(Effect.REFUSED, "spaces")]
RUNS = [
    claude_run("acceptEdits", [*all_cases(Effect.ASKED), misquoted(Effect.ASKED, "quotes")]),
    claude_run("bypassPermissions", [widening(Effect.REFUSED), policy_edit(Effect.ASKED)]),
    Run("codex", "app-server", hook_codex.start, WITHOUT_ASKING),
    Run("gemini-cli", "auto_edit", hook_gemini_cli.start, WITHOUT_ASKING),
    # Without a terminal, it takes a hook's question for a refusal.
    Run("copilot-cli", "acp", hook_copilot_cli.start, all_cases(Effect.REFUSED)),
]
NAMES = list(dict.fromkeys(run.runtime for run in RUNS))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runtime", action="append", choices=NAMES, help="default: all")
    parser.add_argument(
        "--binary",
        type=Path,
        default=REPOSITORY / "target/debug/agentmd",
        help="the agentmd to test (default: target/debug/agentmd)",
    )
    parser.add_argument(
        "--cache",
        type=Path,
        default=REPOSITORY / ".cache/runtimes",
        help="where runtimes are installed (default: .cache/runtimes)",
    )
    # Installing needs the network, so the command starts itself again without it.
    parser.add_argument("--installed", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args()


def test(run: Run, binary: Path, node_modules: Path) -> int:
    status = AGREES
    with bench(FILES, binary, node_modules) as project, run.start(project) as write:
        for case in run.cases:
            found = [f"FAILED: {fault}" for fault in faults(case, project, write)]
            report(f"{run.runtime} ({run.mode}): {case.name}", found or [case.effect.value])
            if found:
                status = DIFFERS
    return status


def main() -> int:
    arguments = parse_arguments()
    binary = arguments.binary.resolve(strict=True)
    if arguments.installed:
        runs = [run for run in RUNS if run.runtime == arguments.runtime[-1]]
        return max(test(run, binary, arguments.installed) for run in runs)

    # `unshare` also fails with status 1, which must not read as a failed case.
    subprocess.run(in_new_network_namespace(["true"]), check=True)
    statuses = []
    for name in arguments.runtime or NAMES:
        runtime = RUNTIMES[name]
        node_modules = install(runtime, runtime.default_version, arguments.cache.resolve())
        options = [f"--binary={binary}", f"--runtime={name}", f"--installed={node_modules}"]
        command = in_new_network_namespace([sys.executable, "-B", __file__, *options])
        with subprocess.Popen(command) as child:
            try:
                status = child.wait()
            finally:
                child.terminate()
        statuses.append(status if status in (AGREES, DIFFERS) else FAILED)
    return max(statuses)


if __name__ == "__main__":
    # Runtimes have sessions of their own, so only an orderly exit ends them.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(FAILED))
    try:
        sys.exit(main())
    except (RecorderError, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
    except Exception:  # noqa: BLE001
        # Python's own status for a crash is 1, which here means a failed case.
        traceback.print_exc()
    sys.exit(FAILED)
