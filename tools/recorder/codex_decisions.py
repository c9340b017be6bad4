"""What Codex decides, through `codex app-server`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from json_rpc import Peer
from mock_model import MockModel, ToolCall, mock_model, responses_stream
from probes import Json, write_files
from runtime import Decide
from sandbox import TREE_TIME_LIMIT_SECONDS
from stage import Stage, staged
from trees import Call, Tree
from turn import Turn

PROGRAM = "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
# This model calls tools directly. The default one calls them from a script.
CONFIG = """model = "gpt-5.5"
model_provider = "mock"
{own}
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
[projects."{project}"]
trust_level = "trusted"
"""
REFUSAL = "(?i)rejected|unsupported call|unknown agent_type|Failed to read file.*Permission denied"


@dataclass(frozen=True)
class Session:
    stage: Stage
    peer: Peer
    model: MockModel

    def decide(self, call: Call) -> str:
        def start_subagent(prompt: str) -> list[ToolCall]:
            return [start_agent(str(call.agent), prompt)]

        def answer(_: Json) -> Json:
            verdict = "accept" if turn.approves() else "decline"
            return {"decision": verdict, "action": verdict}

        turn = Turn(self.model, [self.tool_call(call)], start_subagent if call.agent else None)
        self.peer.answer = answer
        thread = self.peer.request("thread/start", {"cwd": str(self.stage.box.project)})["thread"]
        prompt = [{"type": "text", "text": turn.prompt}]
        self.peer.request("turn/start", {"threadId": thread["id"], "input": prompt})
        # A subagent works on after the turn that started it.
        self.peer.wait_for(lambda _: turn.result() is not None)
        return turn.decision(REFUSAL)

    def tool_call(self, call: Call) -> ToolCall:
        match call.tool:
            case "Bash":
                return ToolCall("exec_command", {"cmd": call.argument})
            case "Edit" | "Write":
                path = self.stage.existing(call.argument)
                patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n+\n*** End Patch\n"
                return ToolCall("apply_patch", {"input": patch})
            case "Agent":
                return start_agent(call.argument, "go")
        return ToolCall("mcp__" + ".".join(call.mcp) if call.mcp else call.tool, {})


def start_agent(name: str, prompt: str) -> ToolCall:
    return ToolCall("multi_agent_v1.spawn_agent", {"agent_type": name, "message": prompt})


@contextmanager
def decider(node_modules: Path, tree: Tree) -> Iterator[Decide]:
    with staged(tree) as stage, mock_model(responses_stream) as model:
        box = stage.box
        own = tree.home.get(".codex/config.toml", "")
        config = CONFIG.format(own=own, url=model.url, project=box.project)
        write_files(box.home, {".codex/config.toml": config})
        command = [str(node_modules / PROGRAM), "app-server"]
        with box.start(command, stage.environment, TREE_TIME_LIMIT_SECONDS) as process:
            peer = Peer(box, process)
            peer.request("initialize", {"clientInfo": {"name": "recorder", "version": "1"}})
            peer.send({"method": "initialized"})
            yield Session(stage, peer, model).decide
