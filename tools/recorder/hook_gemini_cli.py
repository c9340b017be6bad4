"""Gemini CLI with the manual's hook settings, in one non-interactive turn.

Over the Agent Client Protocol it runs no hook around a tool.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, Queue

from gemini_cli import MODEL, SCRIPT, environment, find_node, prepare_home
from hook_bench import Bench, Change, Outcome, Write
from mock_model import ToolCall, gemini_stream, mock_model, text_of
from probes import Json
from sandbox import TIME_LIMIT_SECONDS, TREE_TIME_LIMIT_SECONDS

ARGUMENTS = ["--prompt", "go", "--approval-mode=auto_edit", *MODEL]


def tool_call(change: Change) -> ToolCall:
    if not change.old:
        return ToolCall("write_file", {"file_path": change.path, "content": change.new})
    parts = {"old_string": change.old, "new_string": change.new}
    return ToolCall("replace", {"file_path": change.path, "instruction": "probe", **parts})


@contextmanager
def start(bench: Bench) -> Iterator[Write]:
    box = bench.stage.box
    requests: Queue[Json] = Queue()
    calls: Queue[ToolCall | None] = Queue()

    def wait_for_call(request: Json) -> ToolCall | None:
        requests.put(request)
        return calls.get()

    def next_request() -> Json:
        try:
            return requests.get(timeout=2 * TIME_LIMIT_SECONDS)
        except Empty:
            raise box.failure("no model request") from None

    def write(change: Change) -> Outcome:
        calls.put(tool_call(change))
        return Outcome(questions="", told=text_of(next_request()["contents"][-1]))

    bench.add_documented_file(".gemini/settings.json")
    prepare_home(box, {})
    command = [find_node(), str(bench.node_modules / SCRIPT), *ARGUMENTS]
    with mock_model(gemini_stream) as model:
        model.script = wait_for_call
        env = environment(model) | bench.stage.environment
        with box.start(command, env, TREE_TIME_LIMIT_SECONDS) as process:
            assert process.stdin
            process.stdin.close()
            try:
                next_request()
                yield write
            finally:
                calls.put(None)
