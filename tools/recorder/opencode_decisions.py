"""What OpenCode decides, through one `opencode serve` for each tree."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mock_model import MockModel, ToolCall, chat_completions_stream, mock_model
from opencode import MOCK_MODEL, Project, server
from runtime import Decide
from sandbox import TIME_LIMIT_SECONDS, RecorderError
from stage import SAMPLE_TEXT, Stage, staged
from trees import Call, Tree
from turn import Turn

REFUSAL = "specified a rule which prevents|unavailable tool|Unknown agent type|depth limit"


@dataclass(frozen=True)
class Session:
    stage: Stage
    project: Project
    model: MockModel

    def decide(self, call: Call) -> str:
        def start_subagent(prompt: str) -> list[ToolCall]:
            return [start_agent(str(call.agent), prompt)]

        modes = {agent["name"]: agent["mode"] for agent in self.project.call("/agent")}
        is_subagent = modes.get(call.agent) == "subagent"
        turn = Turn(self.model, self.tool_calls(call), start_subagent if is_subagent else None)
        prompt = {"model": MOCK_MODEL, "parts": [{"type": "text", "text": turn.prompt}]}
        agent = {"agent": "build" if is_subagent else call.agent} if call.agent else {}
        # A title spares the side request that would invent one.
        session = "/session/" + self.project.call("/session", {"title": "probe"})["id"]
        self.project.call(f"{session}/prompt_async", prompt | agent)
        self.wait_for_outcome(turn)
        self.project.call(f"{session}/abort", {})
        return turn.decision(REFUSAL)

    def wait_for_outcome(self, turn: Turn) -> None:
        deadline = time.monotonic() + TIME_LIMIT_SECONDS
        while not turn.was_asked and turn.result() is None:
            if time.monotonic() > deadline:
                raise RecorderError("it has no outcome")
            time.sleep(0.1)
            for request in self.project.call("/permission"):
                reply = "once" if turn.approves() else "reject"
                self.project.call(f"/permission/{request['id']}/reply", {"reply": reply})

    def tool_calls(self, call: Call) -> list[ToolCall]:
        match call.tool:
            case "Bash":
                return [ToolCall("bash", {"command": call.argument, "description": "probe"})]
            case "Read":
                return [ToolCall("read", {"filePath": str(self.stage.existing(call.argument))})]
            case "Edit":
                path = str(self.stage.existing(call.argument))
                change = {"oldString": SAMPLE_TEXT, "newString": SAMPLE_TEXT + "\n"}
                return [ToolCall("edit", {"filePath": path, **change})]
            case "Write":
                path = str(self.stage.path(call.argument))
                return [ToolCall("write", {"filePath": path, "content": SAMPLE_TEXT})]
            case "WebFetch":
                return [ToolCall("webfetch", {"url": self.model.url, "format": "text"})]
            case "Agent":
                return [start_agent(call.argument, "go")]
            case "Skill":
                return [ToolCall("skill", {"name": call.argument})]
        return [ToolCall("_".join(call.mcp) or call.tool, {})]


def start_agent(name: str, prompt: str) -> ToolCall:
    return ToolCall("task", {"subagent_type": name, "description": "probe", "prompt": prompt})


@contextmanager
def decider(node_modules: Path, tree: Tree) -> Iterator[Decide]:
    with (
        staged(tree) as stage,
        mock_model(chat_completions_stream) as model,
        server(node_modules, stage.box, model, stage.environment) as url,
    ):
        yield Session(stage, Project(url, stage.box.project), model).decide
