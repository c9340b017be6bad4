"""Copilot CLI with the manual's hook file, over the Agent Client Protocol."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from copilot_cli import PROGRAM, environment
from hook_bench import Bench, Change, Outcome, User, Write
from json_rpc import Peer
from mock_model import ToolCall, chat_completions_stream, mock_model
from probes import Json, write_files
from sandbox import TREE_TIME_LIMIT_SECONDS
from turn import Turn


def tool_call(bench: Bench, change: Change) -> ToolCall:
    path = str(bench.stage.path(change.path))
    if change.old:
        return ToolCall("edit", {"path": path, "old_str": change.old, "new_str": change.new})
    return ToolCall("create", {"path": path, "file_text": change.new})


def answer(user: User, request: Json) -> Json:
    kind = "allow_once" if user.approves(request) else "reject_once"
    option = next(option for option in request["params"]["options"] if option["kind"] == kind)
    return {"outcome": {"outcome": "selected", "optionId": option["optionId"]}}


@contextmanager
def start(bench: Bench) -> Iterator[Write]:
    box = bench.stage.box
    bench.add_documented_file(".github/hooks/agentmd.json")
    trusted = json.dumps({"trustedFolders": [str(box.project)]})
    write_files(box.home, {".copilot/config.json": trusted})
    command = [str(bench.node_modules / PROGRAM), "--acp", "--disable-builtin-mcps"]
    with mock_model(chat_completions_stream) as model:
        env = environment(model, box.home) | bench.stage.environment
        with box.start(command, env, TREE_TIME_LIMIT_SECONDS) as process:
            peer = Peer(box, process)
            peer.request("initialize", {"protocolVersion": 1, "clientCapabilities": {}})
            place = {"cwd": str(box.project), "mcpServers": []}
            session = peer.request("session/new", place)["sessionId"]

            def write(change: Change) -> Outcome:
                turn, user = Turn(model, [tool_call(bench, change)]), User()
                peer.answer = lambda request: answer(user, request)
                prompt = [{"type": "text", "text": turn.prompt}]
                peer.request("session/prompt", {"sessionId": session, "prompt": prompt})
                return user.outcome(turn)

            yield write
