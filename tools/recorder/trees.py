"""Trees: a few files, and what a runtime decided about each of some calls."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

ALLOW, ASK, DENY = "allow", "ask", "deny"
# A model decides, so the files do not. agentmd answers "unknown" for such a call.
JUDGED = "judged"


@dataclass
class Call:
    """`agent` is None for the main session. `decision` is empty until it has been recorded."""

    agent: str | None
    call: str
    decision: str = ""

    @property
    def tool(self) -> str:
        return self.call.partition("(")[0]

    @property
    def argument(self) -> str:
        return self.call.partition("(")[2][:-1]

    @property
    def mcp(self) -> list[str]:
        """The server and the tool, or nothing for a built-in tool."""
        return self.call.split("__", 2)[1:] if self.call.startswith("mcp__") else []

    def __str__(self) -> str:
        return f"{self.agent or 'main'}: {json.dumps(self.call)}"


@dataclass
class Tree:
    """One line of a recording of decisions."""

    id: str
    runtime: str
    files: dict[str, str]
    home: dict[str, str]
    calls: list[Call]


def read_trees(recording: Path) -> list[Tree]:
    lines = map(json.loads, recording.read_bytes().splitlines()) if recording.exists() else []
    return [Tree(**line | {"calls": [Call(**call) for call in line["calls"]]}) for line in lines]


def write_trees(recording: Path, trees: list[Tree]) -> None:
    recording.write_text("".join(json.dumps(asdict(tree)) + "\n" for tree in trees))
