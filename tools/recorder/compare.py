"""Hold what was observed against what agentmd predicts."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probes import Json, Probe, write_files
from runtime import Runtime, Vocabulary
from sandbox import RecorderError, sandbox
from trees import JUDGED, Call, Tree


@dataclass(frozen=True)
class Agentmd:
    binary: Path

    def ask(self, files: dict[str, str], *arguments: str) -> Any:
        with sandbox(files) as box:
            return self.run(box.project, *arguments)

    def decision(self, runtime: Runtime, tree: Tree, call: Call) -> str:
        with sandbox(tree.files) as box:
            write_files(box.home, tree.home)
            options = ["--runtime", runtime.id, "--home", str(box.home)]
            answers = self.run(box.project, "can", call.call, *options)["answers"]
        for answer in answers:
            if (answer["project"], answer["agent"]) == (".", call.agent):
                return answer["decision"] or JUDGED
        return "no such agent"

    def run(self, folder: Path, *arguments: str) -> Any:
        command = [str(self.binary), *arguments, "--format", "json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            raise RecorderError(f"agentmd {arguments[0]} failed: {done.stderr.strip()}")
        return json.loads(done.stdout)

    def differences(self, probe: Probe, observed: Json) -> Iterator[str]:
        explained = self.ask(probe.files, "explain", probe.path)
        for fact, seen, predicted in claims(probe.profile, observed, explained):
            if seen != predicted:
                yield f"{fact}: runtime {json.dumps(seen)}, profile {json.dumps(predicted)}"

    def stale_names(self, vocabulary: Vocabulary) -> Iterator[str]:
        profile = {p["id"]: p for p in self.ask({}, "profiles")}[vocabulary.profile]
        for tool in sorted(vocabulary.tools - set(profile["tools"])):
            yield f"the runtime offers the tool {tool}, which the profile does not know"
        accepted = {key["name"]: key["takes"] for key in profile["keys"]}
        for alias in sorted(vocabulary.model_aliases):
            if f"`{alias}`" not in accepted["model"]:
                yield f"the runtime offers the model {alias}, which the profile does not know"


def claims(profile: str, observed: Json, explained: Json) -> Iterator[tuple[str, Any, Any]]:
    """Each observed fact as (name, observed, predicted). `tests/recordings.rs` does the same."""
    yield "loads", observed["loads"], explained["loads"]
    if not (observed["loads"] and explained["loads"]):
        return
    yield "profile", profile, explained["profile"]
    for fact in ("activation", "approval"):
        if fact in observed:
            yield fact, observed[fact], explained[fact]
    for name, held in observed.get("tools", {}).items():
        yield f"tool {name}", held, holds(explained["tools"], name)
    for name, held in observed.get("capabilities", {}).items():
        yield f"capability {name}", held, (explained["capabilities"] or {}).get(name)
    for name, value in observed.get("settings", {}).items():
        yield f"setting {name}", value, explained["settings"].get(name, {}).get("value")


def holds(tools: Json | None, name: str) -> bool | None:
    if tools is None:
        return None
    return name in tools["names"] or (tools["all"] and name not in tools["except"])


def changes(recorded: Json, observed: Json, prefix: str = "") -> Iterator[str]:
    """Recorded facts that no longer hold."""
    for name, before in recorded.items():
        now = observed.get(name)
        if isinstance(before, dict) and isinstance(now, dict):
            yield from changes(before, now, f"{name} ")
        elif before != now:
            yield f"{prefix}{name}: runtime {json.dumps(now)}, recording {json.dumps(before)}"
