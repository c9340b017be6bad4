"""Run probes and calls through real runtimes, offline, and list where agentmd differs.

Exit status: 0 all agree, 1 something differs, 2 something could not be observed.
"""

import argparse
import signal
import subprocess
import sys
import traceback
from pathlib import Path

from compare import Agentmd
from install import install
from record import AGREES, DIFFERS, FAILED, Recorder
from registry import RUNTIMES
from runtime import Runtime
from sandbox import RecorderError, in_new_network_namespace

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent


def runtime_and_version(text: str) -> tuple[Runtime, str]:
    name, _, version = text.partition("@")
    if name not in RUNTIMES:
        raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(RUNTIMES)}")
    return RUNTIMES[name], version or RUNTIMES[name].default_version


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/recorder", description=__doc__)
    parser.add_argument(
        "--runtime",
        action="append",
        type=runtime_and_version,
        metavar="NAME[@VERSION]",
        help=f"{', '.join(RUNTIMES)}; repeatable (default: all)",
    )
    parser.add_argument("--only", default="*", metavar="GLOB", help="select probes and trees by id")
    parser.add_argument("--write", action="store_true", help="save what was observed")
    parser.add_argument(
        "--binary",
        type=Path,
        default=REPOSITORY / "target/debug/agentmd",
        help="the agentmd to compare with (default: target/debug/agentmd)",
    )
    parser.add_argument(
        "--recordings",
        type=Path,
        default=REPOSITORY / "tests/recordings",
        help="the folder of recordings (default: tests/recordings)",
    )
    # Installing needs the network and observing must not have it, so the command starts
    # itself again in a namespace, with this option.
    parser.add_argument("--installed", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    if not arguments.binary.is_file():
        raise RecorderError(f"{arguments.binary} does not exist; run `cargo build`")
    agentmd = Agentmd(arguments.binary.resolve())
    recorder = Recorder(agentmd, arguments.recordings, arguments.only, arguments.write)
    if arguments.installed:
        runtime, _ = arguments.runtime[-1]
        return recorder.record(runtime, arguments.installed)

    statuses = []
    for runtime, version in arguments.runtime or map(runtime_and_version, RUNTIMES):
        if recorder.has_work(runtime):
            node_modules = install(runtime, version, REPOSITORY / ".cache/runtimes")
            statuses.append(record_offline(runtime, node_modules))
    if not statuses:
        raise RecorderError(f"no probe or tree matches {arguments.only}")
    return max(statuses)


def record_offline(runtime: Runtime, node_modules: Path) -> int:
    # `unshare` also fails with status 1, which must not read as a difference.
    subprocess.run(in_new_network_namespace(["true"]), check=True)
    options = [*sys.argv[1:], "--runtime", runtime.name, "--installed", str(node_modules)]
    command = in_new_network_namespace([sys.executable, str(HERE), *options])
    with subprocess.Popen(command) as child:
        try:
            status = child.wait()
        finally:
            # If this process is stopped, the child gets the time to end its runtime.
            child.terminate()
    return status if status in (AGREES, DIFFERS) else FAILED


def unwind(*_: object) -> None:
    """Runtimes have sessions of their own, so only an orderly exit ends them."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(FAILED)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, unwind)
    try:
        sys.exit(main())
    except (RecorderError, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
    except Exception:  # noqa: BLE001
        # Python's own status for a crash is 1, which here means a difference.
        traceback.print_exc()
    sys.exit(FAILED)
