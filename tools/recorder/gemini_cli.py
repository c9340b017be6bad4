"""Gemini CLI, in non-interactive mode."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mock_model import MockModel, ToolCall, gemini_stream, mock_model, text_of
from probes import Json, Probe
from runtime import Observer, Vocabulary, capabilities
from sandbox import DUMMY_KEY, RecorderError, Sandbox, sandbox

TOOL_CLASSES = {
    "read": {"read_file", "read_many_files", "list_directory", "glob", "grep_search"},
    "write": {"write_file", "replace"},
    "shell": {"run_shell_command"},
    "network": {"web_fetch", "google_web_search"},
}
SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
    "privacy": {"usageStatisticsEnabled": False},
}
SCRIPT = "@google/gemini-cli/bundle/gemini.js"
# A fixed model skips routing.
MODEL = ["--model", "gemini-2.5-pro"]
# Tools that need approval are otherwise withheld in this mode.
ARGUMENTS = ["--prompt", "go", "--yolo", *MODEL]
# A remote agent's card address in a probe. It is pointed at the mock, which has no card.
CARD_ORIGIN = "http://127.0.0.1:1"


@dataclass(frozen=True)
class Run:
    requests: list[Json]
    stderr: str


@dataclass(frozen=True)
class GeminiCli:
    node: str
    script: Path

    def observe(self, probe: Probe) -> Json:
        if probe.profile == "gemini-skill":
            prompt = text_of(self.run(probe.files).requests[0]["systemInstruction"])
            return {"loads": f"/{probe.path}</location>" in prompt}
        name = agent_name(probe.files[probe.path])
        run = self.run(probe.files, ToolCall("invoke_agent", {"agent_name": name, "prompt": "go"}))
        for request in filter(from_subagent, run.requests):
            offered = offered_tools(request)
            return {"loads": True, "capabilities": capabilities(offered, TOOL_CLASSES)}
        if "Error loading A2A agent" in run.stderr:
            return {"loads": True}  # It got as far as asking for the card.
        answer = text_of(run.requests[-1]["contents"][-1])
        if "not found" in answer:
            return {"loads": False}
        if "must define either `systemPrompt`" in answer:
            return {"loads": True, "starts": False}  # Its prompt is empty.
        raise RecorderError(f"the agent did not start: {answer[-400:]}")

    def vocabulary(self) -> Vocabulary:
        """The offered tools that an agent may list: naming one of the others drops the agent."""
        offered = offered_tools(self.run({}).requests[0])
        agent = "---\nname: {0}\ndescription: d\ntools: [{0}]\n---\n"
        errors = self.run({f".gemini/agents/{t}.md": agent.format(t) for t in offered}).stderr
        return Vocabulary("gemini-agent", {t for t in offered if f"/{t}.md" not in errors})

    def run(self, files: dict[str, str], *calls: ToolCall) -> Run:
        with mock_model(gemini_stream) as model:
            files = {path: text.replace(CARD_ORIGIN, model.url) for path, text in files.items()}
            pending = list(calls)

            def script(request: Json) -> ToolCall | None:
                if from_subagent(request):
                    return ToolCall("complete_task", {"result": "ok"})
                return pending.pop(0) if pending else None

            model.script = script
            with sandbox(files) as box:
                prepare_home(box, files)
                box.run([self.node, self.script, *ARGUMENTS], environment(model))
                if not model.requests:
                    raise box.failure("no model request")
                return Run(model.requests, box.stderr())


def environment(model: MockModel) -> dict[str, str]:
    return {
        "GEMINI_API_KEY": DUMMY_KEY,
        "GOOGLE_GEMINI_BASE_URL": model.url,
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }


def prepare_home(box: Sandbox, files: dict[str, str]) -> None:
    """Do what a user would: sign in, accept the project's agents and install its extension."""
    folder = box.home / ".gemini"
    (folder / "acknowledgments").mkdir(parents=True)
    settings = folder / "settings.json"
    own = json.loads(settings.read_bytes()) if settings.exists() else {}
    settings.write_text(json.dumps(own | SETTINGS))
    accepted = {agent_name(text): fingerprint(text) for text in files.values()}
    (folder / "acknowledgments/agents.json").write_text(json.dumps({str(box.project): accepted}))
    if (box.project / "extension").is_dir():
        shutil.copytree(box.project / "extension", folder / "extensions/extension")


def agent_name(text: str) -> str:
    name = re.search(r"\bname: (\S+)", text)
    return name[1] if name else "unnamed"


def fingerprint(text: str) -> str:
    card = re.search(r"agent_card_url: (\S+)", text)
    return card[1] if card else hashlib.sha256(text.encode()).hexdigest()


def offered_tools(request: Json) -> set[str]:
    groups = request.get("tools", [])
    return {tool["name"] for group in groups for tool in group.get("functionDeclarations", [])}


def from_subagent(request: Json) -> bool:
    return "complete_task" in offered_tools(request)


def find_node() -> str:
    # The sandbox's PATH has system folders only.
    node = shutil.which("node")
    if not node:
        raise RecorderError("Gemini CLI needs node")
    return node


@contextmanager
def observer(node_modules: Path) -> Iterator[Observer]:
    yield GeminiCli(find_node(), node_modules / SCRIPT)
