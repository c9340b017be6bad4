"""Start each runtime once in a layout, have it read one file, and keep what it sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import claude_code
import codex_decisions
import copilot_cli
import gemini_cli
import opencode
from context import Visit
from mock_model import (
    Encoder,
    MockModel,
    ToolCall,
    anthropic_stream,
    chat_completions_stream,
    gemini_stream,
    mock_model,
    responses_stream,
)
from probes import Json, write_files
from sandbox import RecorderError


@contextmanager
def reading_model(encode: Encoder, visit: Visit, tool: str, key: str) -> Iterator[MockModel]:
    """A model that reads the source file in its first answer to a request that offers tools."""
    pending = [ToolCall(tool, {key: str(visit.source)})] if visit.source else []
    with mock_model(encode) as model:
        model.script = lambda request: pending.pop() if pending and request.get("tools") else None
        yield model
        if visit.source and len(model.requests) < 2:
            raise RecorderError(f"the file was not read: {visit.box.stderr()[-400:]}")


def claude(node_modules: Path, visit: Visit) -> list[Json]:
    with reading_model(anthropic_stream, visit, "Read", "file_path") as model:
        claude_code.trust(visit.box)
        command = [str(node_modules / claude_code.PROGRAM), "--print", "go", "--allowedTools=Read"]
        visit.box.run(command, claude_code.environment(visit.box, model))
        return model.requests


def codex(node_modules: Path, visit: Visit) -> list[Json]:
    """Codex has no tool for reading, so it is given a command."""
    pending = [ToolCall("exec_command", {"cmd": f"cat '{visit.source}'"})] if visit.source else []
    with mock_model(responses_stream) as model:
        model.script = lambda _: pending.pop() if pending else None
        config = codex_decisions.CONFIG.format(own="", url=model.url, project=visit.root)
        write_files(visit.box.home, {".codex/config.toml": config})
        program = str(node_modules / codex_decisions.PROGRAM)
        visit.box.run([program, "exec", "--skip-git-repo-check", "go"], {})
        if not model.requests:
            raise visit.box.failure("no model request")
        return model.requests


def copilot(node_modules: Path, visit: Visit) -> list[Json]:
    with reading_model(chat_completions_stream, visit, "view", "path") as model:
        # The program unpacks itself on first use, which is too slow to repeat for each layout.
        env = copilot_cli.environment(model, node_modules.parent / "unpacked")
        options = [*copilot_cli.PROMPT, "--allow-tool=read", "--add-dir", str(visit.root)]
        visit.box.run([str(node_modules / copilot_cli.PROGRAM), *options], env)
        return model.requests


def gemini(node_modules: Path, visit: Visit) -> list[Json]:
    with reading_model(gemini_stream, visit, "read_file", "file_path") as model:
        gemini_cli.prepare_home(visit.box, {})
        program = [gemini_cli.find_node(), str(node_modules / gemini_cli.SCRIPT)]
        visit.box.run(
            [*program, "--prompt", "go", *gemini_cli.MODEL], gemini_cli.environment(model)
        )
        return model.requests


def open_code(node_modules: Path, visit: Visit) -> list[Json]:
    with (
        reading_model(chat_completions_stream, visit, "read", "filePath") as model,
        opencode.server(node_modules, visit.box, model, {}) as url,
    ):
        project = opencode.Project(url, visit.box.project)
        # Nobody is there to answer, should it ask about a file outside its folder.
        allowed = [{"permission": "external_directory", "pattern": "*", "action": "allow"}]
        session = project.call("/session", {"title": "probe", "permission": allowed})["id"]
        prompt = {"model": opencode.MOCK_MODEL, "parts": [{"type": "text", "text": "go"}]}
        project.call(f"/session/{session}/message", prompt)
        return model.requests
