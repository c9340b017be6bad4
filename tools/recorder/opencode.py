"""OpenCode, through one `opencode serve` with a fresh project folder for each probe."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from mock_model import (
    MockModel,
    ToolCall,
    chat_completions_stream,
    chat_completions_tools,
    mock_model,
)
from probes import Json, Probe
from runtime import Observer, Vocabulary, capabilities
from sandbox import DUMMY_KEY, TIME_LIMIT_SECONDS, RecorderError, Sandbox, sandbox

TOOL_CLASSES = {
    "read": {"read", "grep", "glob"},
    "write": {"edit", "write", "apply_patch"},
    "shell": {"bash"},
    "network": {"webfetch", "websearch"},
    "delegate": {"task"},
}
LISTINGS = {"opencode-agent": "/agent", "opencode-skill": "/skill", "opencode-command": "/command"}
MOCK_MODEL = {"providerID": "mock", "modelID": "mock"}
# A probe's patterns name `echo`; the second command stands for every other one.
TRIAL_COMMANDS = ["echo probe", "true"]


class ConfigRejected(RecorderError):
    """OpenCode refuses to work in the project at all."""


@dataclass(frozen=True)
class Project:
    """The server's API, for one project folder."""

    server_url: str
    folder: Path

    def call(self, route: str, body: Json | None = None) -> Any:
        request = Request(
            f"{self.server_url}{route}?{urlencode({'directory': self.folder})}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"content-type": "application/json"},
        )
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=TIME_LIMIT_SECONDS) as reply:
                return json.loads(reply.read() or "null")
        except HTTPError as error:
            detail = error.read().decode()
            kind = ConfigRejected if '"name":"Config' in detail else RecorderError
            raise kind(f"{route}: {error.code} {detail[:400]}") from error


class OpenCode:
    def __init__(self, server_url: str, model: MockModel) -> None:
        self.server_url = server_url
        self.model = model
        self.seen_texts: set[str] = set()
        with self.project({}) as empty:
            self.built_in = {
                route: {entry["name"] for entry in empty.call(route)} for route in LISTINGS.values()
            }

    @contextmanager
    def project(self, files: dict[str, str]) -> Iterator[Project]:
        with sandbox(files) as box:
            yield Project(self.server_url, box.project)

    def observe(self, probe: Probe) -> Json:
        # The server remembers a text that failed to parse and treats it differently next time.
        text = probe.files[probe.path]
        if text in self.seen_texts:
            raise RecorderError("an earlier probe has the same text; make this one differ")
        self.seen_texts.add(text)
        route = LISTINGS[probe.profile]
        with self.project(probe.files) as project:
            try:
                added = [e for e in project.call(route) if e["name"] not in self.built_in[route]]
            except ConfigRejected:
                return {"loads": False}
            if not added or probe.profile != "opencode-agent":
                return {"loads": bool(added)}
            agent = added[0]
            outcomes = {self.try_command(project, agent["name"], c) for c in TRIAL_COMMANDS}
        return {
            "loads": True,
            "settings": {"mode": agent["mode"]},
            "capabilities": capabilities(self.offered_tools(), TOOL_CLASSES),
            "approval": approval(outcomes),
        }

    def vocabulary(self) -> Vocabulary:
        with self.project({}) as project:
            self.try_command(project, "build", TRIAL_COMMANDS[0])
        return Vocabulary("opencode-agent", self.offered_tools())

    def offered_tools(self) -> set[str]:
        return chat_completions_tools(self.model.requests[0])

    def try_command(self, project: Project, agent: str, command: str) -> str:
        """Have the model call `bash`. The outcome is `ran`, `asked` or `refused`."""
        calls = [ToolCall("bash", {"command": command, "description": "probe"})]
        self.model.requests.clear()
        self.model.script = lambda _: calls.pop() if calls else None
        # A title spares the side request that would invent one.
        session = "/session/" + project.call("/session", {"title": "probe"})["id"]
        prompt = {"agent": agent, "model": MOCK_MODEL, "parts": [{"type": "text", "text": "go"}]}
        project.call(f"{session}/prompt_async", prompt)
        deadline = time.monotonic() + TIME_LIMIT_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.05)
            if any(session.endswith(ask["sessionID"]) for ask in project.call("/permission")):
                project.call(f"{session}/abort", {})
                return "asked"
            if len(self.model.requests) > 1:
                parts = [p for m in project.call(f"{session}/message") for p in m["parts"]]
                states = [part["state"]["status"] for part in parts if part.get("tool") == "bash"]
                return "ran" if states == ["completed"] else "refused"
        raise RecorderError(f"no outcome for `{command}`")


def approval(outcomes: set[str]) -> str:
    if "ran" in outcomes:
        return "none" if len(outcomes) == 1 else "partial"
    return "required" if "asked" in outcomes else "refused"


@contextmanager
def server(
    node_modules: Path, box: Sandbox, model: MockModel, env: dict[str, str]
) -> Iterator[str]:
    """Start `opencode serve`, and yield its address."""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": model.url, "apiKey": DUMMY_KEY},
        "models": {"mock": {}},
    }
    config = {"provider": {"mock": provider}, "model": "mock/mock", "snapshot": False}
    offline = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
    }
    command = [str(node_modules / "opencode-linux-x64/bin/opencode"), "serve", "--pure"]
    with box.start(command, offline | env, time_limit=None) as process:
        assert process.stdout
        urls = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stdout)
        url = next(filter(None, urls), None)
        if not url:
            raise box.failure("the server did not start")
        yield url[0]


@contextmanager
def observer(node_modules: Path) -> Iterator[Observer]:
    with (
        sandbox({}) as box,
        mock_model(chat_completions_stream) as model,
        server(node_modules, box, model, {}) as url,
    ):
        yield OpenCode(url, model)
