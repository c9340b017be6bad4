"""What Claude Code decides, in print mode with its permission requests sent to the recorder."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from claude_code import PRINT_MODE, PROGRAM, environment, plugin_options, trust
from mock_model import MockModel, ToolCall, anthropic_stream, mock_model, text_of
from probes import Json
from runtime import Decide
from sandbox import TREE_TIME_LIMIT_SECONDS, RecorderError, unprivileged
from stage import Stage, staged
from trees import ALLOW, JUDGED, Call, Tree
from turn import Turn

OPTIONS = [*PRINT_MODE, "--permission-prompt-tool=stdio", "--no-session-persistence"]
ENVIRONMENT = {"CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1", "ENABLE_TOOL_SEARCH": "false"}
REFUSAL = (
    "(?i)denied|deny rule|blocked|setting blocks|No such tool available"
    "|Agent type '.*' not found|Unknown skill|disable-model-invocation"
)
# How a call fails after it has been let through.
FAILURES = ("Exit code", "Unable to verify if domain", "File does not exist")


@dataclass
class Session:
    stage: Stage
    process: "subprocess.Popen[str]"
    model: MockModel
    tree: Tree
    turn: Turn | None = None

    def send(self, message: Json) -> None:
        assert self.process.stdin
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def wait_for(self, kind: str) -> Json:
        assert self.process.stdout
        for line in self.process.stdout:
            event: Json = json.loads(line)
            if event["type"] == kind:
                return event
            if event["type"] == "control_request":
                self.answer(event)
        raise self.stage.box.failure(f"ended before its {kind}")

    def answer(self, event: Json) -> None:
        verdict: Json = {"behavior": "deny", "message": "Not now."}
        if self.turn and self.turn.approves():
            verdict = {"behavior": "allow", "updatedInput": event["request"]["input"]}
        response = {"subtype": "success", "request_id": event["request_id"], "response": verdict}
        self.send({"type": "control_response", "response": response})

    def control(self, subtype: str) -> Json:
        self.send({"type": "control_request", "request_id": "1", "request": {"subtype": subtype}})
        reply: Json = self.wait_for("control_response")["response"].get("response", {})
        return reply

    def wait_for_servers(self) -> None:
        self.control("initialize")
        while any(s["status"] == "pending" for s in self.control("mcp_status")["mcpServers"]):
            time.sleep(0.1)

    def decide(self, call: Call) -> str:
        def start_subagent(prompt: str) -> list[ToolCall]:
            return [start_agent(str(call.agent), prompt)]

        turn = Turn(self.model, self.tool_calls(call), start_subagent if call.agent else None)
        self.turn = turn
        self.send({"type": "user", "message": {"role": "user", "content": turn.prompt}})
        self.wait_for("result")
        result = turn.result() or {}
        message = text_of(result.get("content"))
        if "Auto mode is unavailable" in message:
            return JUDGED
        if result and not result.get("is_error"):
            return ALLOW
        decision = turn.decision(REFUSAL)
        if message.startswith(FAILURES):
            return ALLOW
        if decision == ALLOW:
            raise RecorderError(f"it failed: {message[:300]}")
        return decision

    def tool_calls(self, call: Call) -> list[ToolCall]:
        match call.tool:
            case "Bash":
                return [ToolCall("Bash", {"command": call.argument})]
            case "Read":
                return [ToolCall("Read", {"file_path": str(self.stage.existing(call.argument))})]
            case "Edit" | "Write":
                return self.change(call)
            case "WebFetch":
                return [ToolCall("WebFetch", {"url": call.argument, "prompt": "summarise"})]
            case "WebSearch":
                return [ToolCall("WebSearch", {"query": "probe"})]
            case "Agent":
                return [start_agent(call.argument, "go")]
            case "Skill":
                return [ToolCall("Skill", {"skill": call.argument})]
        return [ToolCall(call.tool, {})]

    def change(self, call: Call) -> list[ToolCall]:
        """A file of the tree is read first and gains a blank line. Any other is created."""
        path = self.stage.path(call.argument)
        target = {"file_path": str(path)}
        is_kept = call.argument in self.tree.files or call.argument[2:] in self.tree.home
        if not is_kept:
            path.unlink(missing_ok=True)
        old = path.read_text() if is_kept else ""
        new = {"old_string": old, "new_string": old + "\n"}
        if call.tool == "Write":
            new = {"content": old + "\n"}
        change = ToolCall(call.tool, target | new)
        return [ToolCall("Read", target), change] if is_kept else [change]


def start_agent(name: str, prompt: str) -> ToolCall:
    task = {"description": "probe", "prompt": prompt, "run_in_background": False}
    return ToolCall("Agent", {"subagent_type": name, **task})


@contextmanager
def decider(node_modules: Path, tree: Tree) -> Iterator[Decide]:
    with staged(tree) as stage, mock_model(anthropic_stream) as model:
        box = stage.box
        trust(box)
        # Claude Code refuses `bypassPermissions` to the root user.
        command = unprivileged([node_modules / PROGRAM, *OPTIONS, *plugin_options(box)])
        env = environment(box, model) | stage.environment | ENVIRONMENT
        with box.start(command, env, TREE_TIME_LIMIT_SECONDS) as process:
            session = Session(stage, process, model, tree)
            session.wait_for_servers()
            yield session.decide
