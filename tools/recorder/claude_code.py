"""Claude Code, in print mode over its stream-JSON protocol."""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mock_model import MockModel, ToolCall, anthropic_stream, mock_model, text_of
from probes import BODY_MARKER, Json, Probe
from runtime import Observer, Vocabulary, capabilities
from sandbox import DUMMY_KEY, RecorderError, Sandbox, sandbox

PROGRAM = "@anthropic-ai/claude-code-linux-x64/claude"
TOOL_CLASSES = {
    "read": {"Read", "Grep", "Glob"},
    "write": {"Write", "Edit", "NotebookEdit"},
    "shell": {"Bash", "Monitor"},
    "network": {"WebFetch", "WebSearch"},
    "delegate": {"Agent"},
}
# Grep and Glob are left out: whether they are offered depends on the build.
RECORDED_TOOLS = [
    "Read",
    "Write",
    "Edit",
    "NotebookEdit",
    "Bash",
    "WebFetch",
    "WebSearch",
    "Agent",
    "Skill",
]
# The model reads these, to set off rules and skills that wait for a matching path.
SAMPLE_FILES = dict.fromkeys(["src/a.ts", "src/d/b.tsx", "lib/src/c.py", "top.ts"], "sample")
PRINT_MODE = ["--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"]
# An agent with `isolation: worktree` starts only in a repository that has a commit.
FIRST_COMMIT = (
    "git init -q && git -c user.name=probe -c user.email=probe@example.invalid"
    " commit -q --allow-empty -m probe"
)


@dataclass
class Conversation:
    box: Sandbox
    process: "subprocess.Popen[str]"
    model: MockModel

    def exchange(self, message: Json, reply_type: str) -> Json:
        assert self.process.stdin
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return self.wait_for(reply_type)

    def wait_for(self, reply_type: str) -> Json:
        assert self.process.stdout
        for line in self.process.stdout:
            event: Json = json.loads(line)
            if event["type"] == reply_type:
                return event
        raise self.box.failure(f"ended before its {reply_type}")

    def registered(self) -> Json:
        """The `agents` and slash `commands` that were loaded, built-in ones included."""
        ask = {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}}
        listing: Json = self.exchange(ask, "control_response")["response"]["response"]
        return listing

    def turn(self, *calls: ToolCall) -> list[Json]:
        """Have the main model make these calls, and return every request of the turn."""
        pending = list(calls)
        self.model.script = lambda r: pending.pop(0) if pending and not from_subagent(r) else None
        self.model.requests = []
        self.exchange({"type": "user", "message": {"role": "user", "content": "go"}}, "result")
        if not self.model.requests:
            raise self.box.failure("no model request")
        return self.model.requests

    def read_samples(self) -> list[Json]:
        paths = (str(self.box.project / name) for name in SAMPLE_FILES)
        return self.turn(*(ToolCall("Read", {"file_path": path}) for path in paths))

    def subagent_tools(self, agent: str) -> set[str]:
        task = {"description": "probe", "prompt": "go", "run_in_background": False}
        requests = self.turn(ToolCall("Agent", {"subagent_type": agent, **task}))
        answer = text_of(requests[-1]["messages"][1:])
        if "output_file:" in answer and not any(map(from_subagent, requests)):
            self.wait_for("result")  # It runs in the background, and its end starts another turn.
        for request in filter(from_subagent, requests):
            return offered_tools(request)
        if "zero tools" in answer:
            return set()
        raise RecorderError(f"the agent did not start: {answer[-400:]}")


class ClaudeCode:
    def __init__(self, program: Path) -> None:
        self.program = program
        with self.conversation({}) as empty:
            self.built_in = empty.registered()
            self.first_request = empty.turn()[0]
            self.subagent_tools = empty.subagent_tools("general-purpose")

    @contextmanager
    def conversation(self, files: dict[str, str]) -> Iterator[Conversation]:
        with sandbox(SAMPLE_FILES | files) as box, mock_model(anthropic_stream) as model:
            box.run(["sh", "-c", FIRST_COMMIT], {})
            trust(box)
            command = [str(self.program), *PRINT_MODE, *plugin_options(box)]
            with box.start(command, environment(box, model)) as process:
                yield Conversation(box, process, model)

    def observe(self, probe: Probe) -> Json:
        with self.conversation(probe.files) as conversation:
            if probe.profile == "claude-rule":
                return observe_rule(conversation)
            if probe.profile in ("claude-skill", "claude-command"):
                return self.observe_skill(conversation)
            return self.observe_agent(conversation)

    def added(self, conversation: Conversation, kind: str) -> list[str]:
        # Whole entries are compared, since a file may replace a built-in of the same name.
        return [e["name"] for e in conversation.registered()[kind] if e not in self.built_in[kind]]

    def observe_agent(self, conversation: Conversation) -> Json:
        agents = self.added(conversation, "agents")
        if not agents:
            return {"loads": False}
        offered = conversation.subagent_tools(agents[0])
        return {
            "loads": True,
            "tools": {name: name in offered for name in RECORDED_TOOLS},
            "capabilities": capabilities(offered, TOOL_CLASSES),
        }

    def observe_skill(self, conversation: Conversation) -> Json:
        user_invocable = bool(self.added(conversation, "commands"))
        requests = conversation.read_samples()
        built_in = listed_names(self.first_request)
        facts = {"loads": True, "settings": {"user-invocable": user_invocable}}
        if listed_names(requests[0]) - built_in:
            return {**facts, "activation": "by-model"}
        if listed_names(requests[-1]) - built_in:
            return {"loads": True, "activation": "on-match"}
        return {**facts, "activation": "manual"} if user_invocable else {"loads": False}

    def vocabulary(self) -> Vocabulary:
        agent_tool = next(t for t in self.first_request["tools"] if t["name"] == "Agent")
        aliases = set(agent_tool["input_schema"]["properties"]["model"]["enum"])
        tools = offered_tools(self.first_request) | self.subagent_tools
        return Vocabulary("claude-agent", tools, aliases)


def trust(box: Sandbox) -> None:
    path = box.home / ".claude.json"
    state = json.loads(path.read_bytes()) if path.exists() else {}
    projects = {str(box.project): {"hasTrustDialogAccepted": True}}
    path.write_text(json.dumps(state | {"projects": projects}))


def environment(box: Sandbox, model: MockModel) -> dict[str, str]:
    return {
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "ANTHROPIC_BASE_URL": model.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_TMPDIR": str(box.home),
    }


def plugin_options(box: Sandbox) -> list[str]:
    return ["--plugin-dir", "plugin"] if (box.project / "plugin").is_dir() else []


def observe_rule(conversation: Conversation) -> Json:
    arrived = [BODY_MARKER in text_of(request) for request in conversation.read_samples()]
    # A rule that matches no sample looks like one that is never read. Both count as waiting
    # for a match, and `reaches_model` shows when a rule that used to arrive no longer does.
    activation = "always" if arrived[0] else "on-match"
    return {"loads": True, "activation": activation, "reaches_model": arrived[-1]}


def from_subagent(request: Json) -> bool:
    return "cc_is_subagent=true" in text_of(request["system"][0])


def offered_tools(request: Json) -> set[str]:
    """The tools sent with a schema, and those announced by name for loading on demand."""
    deferred = re.findall(
        r"before calling them:\n((?:[\w-]+$\n?)+)", text_of(request), re.MULTILINE
    )
    names = {tool["name"] for tool in request.get("tools", [])} | set(" ".join(deferred).split())
    return names - {"DeferredToolPlaceholder"}


def listed_names(request: Json) -> set[str]:
    """The names in the conversation's bullet lists, which is where skills are announced."""
    return set(re.findall(r"^- (\S+?)(?::? |:?$)", text_of(request["messages"]), re.MULTILINE))


@contextmanager
def observer(node_modules: Path) -> Iterator[Observer]:
    yield ClaudeCode(node_modules / PROGRAM)
