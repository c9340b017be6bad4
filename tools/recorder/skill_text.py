"""Record what Claude Code makes of a skill's text when the skill is invoked or preloaded.

Usage: python3 tools/recorder/skill_text.py NODE_MODULES
"""

import json
import subprocess
import sys
from pathlib import Path

from claude_code import ClaudeCode, Conversation, from_subagent
from install import installed_version
from mock_model import ToolCall, text_of
from probes import Json
from registry import RUNTIMES
from sandbox import in_new_network_namespace

RECORDING = Path(__file__).resolve().parents[2] / "tests/recordings/skill-text/claude-code.jsonl"
START, END = "MARK_START\n", "\nMARK_END"


def invoke(conversation: Conversation, prompt: str) -> list[Json]:
    conversation.model.script = lambda _: None
    conversation.exchange(
        {"type": "user", "message": {"role": "user", "content": prompt}}, "result"
    )
    return conversation.model.requests


def start_agent(conversation: Conversation, agent: str) -> list[Json]:
    task = {"description": "probe", "prompt": "go", "run_in_background": False}
    requests = conversation.turn(ToolCall("Agent", {"subagent_type": agent, **task}))
    return [request for request in requests if from_subagent(request)]


def received(claude: ClaudeCode, probe: Json) -> str | None:
    """The text between the marks as the model got it. None if it got none."""
    with claude.conversation(probe["files"]) as conversation:
        if "agent" in probe:
            requests = start_agent(conversation, probe["agent"])
        else:
            requests = invoke(conversation, probe["prompt"])
    for request in requests:
        text = text_of(request["messages"])
        if START in text and END in text:
            return text.rpartition(START)[2].partition(END)[0]
    return None


def record(node_modules: Path) -> None:
    claude = ClaudeCode(node_modules / "@anthropic-ai/claude-code-linux-x64/claude")
    probes = [json.loads(line) for line in RECORDING.read_text().splitlines()]
    for probe in probes:
        if "received" not in probe:
            runtime = RUNTIMES["claude-code"]
            probe["runtime"] = f"{runtime.name} {installed_version(runtime, node_modules)}"
            probe["received"] = received(claude, probe)
            print(f"{probe['id']}: {json.dumps(probe['received'])}", flush=True)
    RECORDING.write_text("".join(json.dumps(probe) + "\n" for probe in probes))


if __name__ == "__main__":
    if sys.argv[-1] == "--offline":
        record(Path(sys.argv[1]).resolve())
    else:
        command = in_new_network_namespace([sys.executable, "-B", *sys.argv, "--offline"])
        sys.exit(subprocess.run(command, check=False).returncode)
