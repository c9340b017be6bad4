"""Copilot CLI, in its offline mode with the mock as its model provider."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mock_model import MockModel, chat_completions_stream, chat_completions_tools, mock_model
from probes import Json, Probe
from runtime import Observer, Vocabulary, capabilities
from sandbox import Sandbox, sandbox

# Offline mode has no web tools, so `network` cannot be observed.
TOOL_CLASSES = {
    "write": {"create", "edit", "apply_patch"},
    "shell": {"bash"},
    "delegate": {"task"},
}
PROGRAM = "@github/copilot-linux-x64/copilot"
PROMPT = ["--prompt", "hello", "--disable-builtin-mcps"]


@dataclass(frozen=True)
class CopilotCli:
    program: Path
    # The program unpacks itself on first use, which is too slow to repeat for each probe.
    unpack_folder: Path

    def observe(self, probe: Probe) -> Json:
        with sandbox(probe.files) as box:
            if probe.profile == "copilot-skill":
                listing, _ = self.run(box, "skill", "list", "--json")
                return {"loads": any(skill["source"] != "builtin" for skill in json.loads(listing))}
            name = Path(probe.path).name.removesuffix(".md").removesuffix(".agent")
            _, requests = self.run(box, *PROMPT, "--agent", name)
            if requests:
                offered = chat_completions_tools(requests[0])
                return {"loads": True, "capabilities": capabilities(offered, TOOL_CLASSES)}
            if "failed to load" in box.stderr() or "No such agent" in box.stderr():
                return {"loads": False}
            raise box.failure("neither a model request nor a load error")

    def vocabulary(self) -> Vocabulary:
        with sandbox({".github/agents/a.agent.md": "---\ndescription: d\n---\nBody\n"}) as box:
            _, requests = self.run(box, *PROMPT, "--agent", "a")
            if not requests:
                raise box.failure("no model request")
        return Vocabulary("copilot-agent", chat_completions_tools(requests[0]))

    def run(self, box: Sandbox, *arguments: str) -> tuple[str, list[Json]]:
        """Return what the program printed and what it sent to the model."""
        with mock_model(chat_completions_stream) as model:
            env = environment(model, self.unpack_folder)
            return box.run([self.program, *arguments], env), model.requests


def environment(model: MockModel, unpack_folder: Path) -> dict[str, str]:
    return {
        "COPILOT_OFFLINE": "true",
        "COPILOT_MODEL": "mock",
        "COPILOT_PROVIDER_BASE_URL": model.url,
        "XDG_CACHE_HOME": str(unpack_folder),
    }


@contextmanager
def observer(node_modules: Path) -> Iterator[Observer]:
    with sandbox({}) as box:
        yield CopilotCli(node_modules / PROGRAM, box.home)
