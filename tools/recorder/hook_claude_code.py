"""Claude Code with agentmd's plugin, installed by the commands that the manual gives."""

import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from claude_code import PROGRAM, environment, trust
from claude_code_decisions import ENVIRONMENT, OPTIONS, Session
from hook_bench import MANUAL, REPOSITORY, Bench, Change, Outcome, User, Write
from mock_model import ToolCall, anthropic_stream, mock_model
from probes import Json
from sandbox import TREE_TIME_LIMIT_SECONDS, unprivileged
from trees import Tree
from turn import Turn

VALIDATIONS = ["plugin validate ./editors", "plugin validate ./editors/claude-code"]


class Writer(Session):
    user: User

    def answer(self, event: Json) -> None:
        verdict: Json = {"behavior": "deny", "message": "Not now."}
        if self.user.approves(event["request"]):
            verdict = {"behavior": "allow", "updatedInput": event["request"]["input"]}
        response = {"subtype": "success", "request_id": event["request_id"], "response": verdict}
        self.send({"type": "control_response", "response": response})

    def write(self, change: Change) -> Outcome:
        path = self.stage.path(change.path)
        target = {"file_path": str(path)}
        call = ToolCall("Write", target | {"content": change.new})
        if change.old:
            call = ToolCall("Edit", target | {"old_string": change.old, "new_string": change.new})
        turn = Turn(self.model, [ToolCall("Read", target), call] if path.exists() else [call])
        self.user = User()
        self.send({"type": "user", "message": {"role": "user", "content": turn.prompt}})
        self.wait_for("result")
        return self.user.outcome(turn)


def install_plugin(bench: Bench, env: dict[str, str]) -> None:
    box = bench.stage.box
    clone = box.home / "clone"
    for folder in ["editors/.claude-plugin", "editors/claude-code"]:
        shutil.copytree(REPOSITORY / folder, clone / folder)
    documented = re.findall(r"^claude (plugin .*)$", MANUAL.read_text(), re.MULTILINE)
    for arguments in [*VALIDATIONS, *documented]:
        program = ["env", f"--chdir={clone}", str(bench.node_modules / PROGRAM)]
        with box.start(unprivileged([*program, *shlex.split(arguments)]), env) as process:
            output, _ = process.communicate()
        if process.returncode != 0:
            raise box.failure(f"`claude {arguments}` failed: {output}")


@contextmanager
def start(bench: Bench, mode: str) -> Iterator[Write]:
    box = bench.stage.box
    with mock_model(anthropic_stream) as model:
        env = environment(box, model) | bench.stage.environment | ENVIRONMENT
        install_plugin(bench, env)
        trust(box)
        command = [str(bench.node_modules / PROGRAM), *OPTIONS, f"--permission-mode={mode}"]
        with box.start(unprivileged(command), env, TREE_TIME_LIMIT_SECONDS) as process:
            writer = Writer(bench.stage, process, model, Tree("hooks", "", {}, {}, []))
            writer.wait_for_servers()
            yield writer.write
