"""What Gemini CLI decides, over the Agent Client Protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gemini_cli import MODEL, SCRIPT, environment, find_node, prepare_home
from json_rpc import Peer
from mock_model import MockModel, ToolCall, gemini_stream, mock_model
from probes import Json
from runtime import Decide
from sandbox import TREE_TIME_LIMIT_SECONDS
from stage import SAMPLE_TEXT, Stage, staged
from trees import Call, Tree
from turn import Turn

REFUSAL = "(?i)denied by policy|not found|not in workspace|ignored by configured|disallowed"


@dataclass(frozen=True)
class Session:
    stage: Stage
    peer: Peer
    model: MockModel

    def decide(self, call: Call) -> str | None:
        # Over this protocol it denies subagents that the interactive client starts.
        if call.agent or call.tool == "Agent":
            return None
        turn = Turn(self.model, [self.tool_call(call)])
        self.peer.answer = lambda _: answer(turn)
        place = {"cwd": str(self.stage.box.project), "mcpServers": []}
        session = self.peer.request("session/new", place)["sessionId"]
        prompt = [{"type": "text", "text": turn.prompt}]
        self.peer.request("session/prompt", {"sessionId": session, "prompt": prompt})
        return turn.decision(REFUSAL)

    def tool_call(self, call: Call) -> ToolCall:
        match call.tool:
            case "Bash":
                return ToolCall("run_shell_command", {"command": call.argument})
            case "Read":
                return ToolCall("read_file", {"file_path": str(self.stage.existing(call.argument))})
            case "Edit":
                path = str(self.stage.existing(call.argument))
                change = {"old_string": SAMPLE_TEXT, "new_string": SAMPLE_TEXT + "more\n"}
                return ToolCall("replace", {"file_path": path, "instruction": "probe", **change})
            case "WebFetch":
                return ToolCall("web_fetch", {"prompt": f"summarise {self.model.url}"})
            case "Skill":
                return ToolCall("activate_skill", {"name": call.argument})
        return ToolCall("_".join(["mcp", *call.mcp]) if call.mcp else call.tool, {})


def answer(turn: Turn) -> Json:
    option = "proceed_once" if turn.approves() else "cancel"
    return {"outcome": {"outcome": "selected", "optionId": option}}


@contextmanager
def decider(node_modules: Path, tree: Tree) -> Iterator[Decide]:
    with staged(tree) as stage, mock_model(gemini_stream) as model:
        box = stage.box
        prepare_home(box, tree.files)
        command = [find_node(), str(node_modules / SCRIPT), "--acp", *MODEL]
        env = environment(model) | stage.environment
        with box.start(command, env, TREE_TIME_LIMIT_SECONDS) as process:
            peer = Peer(box, process)
            peer.request("initialize", {"protocolVersion": 1, "clientCapabilities": {}})
            yield Session(stage, peer, model).decide
