"""Measuring one editing session with a language server."""

import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from agents import PLANTED_VALUE
from client import Client, Message
from sandbox import BenchmarkError, peak_megabytes, started
from sides import Server
from trees import SETTINGS, Tree

TIME_LIMIT_SECONDS = 300
INCREMENTAL_SYNC = 2
PHRASE = " It also reads the change log and lists the owners of each file that a pull request edits"
COMMAND = " --workspace packages/billing --reporter verbose"


@dataclass(frozen=True)
class Session:
    """Times are in milliseconds."""

    first_diagnostics: float
    in_description: list[float]
    in_body: list[float]
    megabytes: float


class Buffer:
    """An open document. Its text is ASCII, so an offset in a line is also a protocol column."""

    def __init__(self, client: Client, path: Path, takes_ranges: bool) -> None:
        self._client, self._uri, self._takes_ranges = client, path.as_uri(), takes_ranges
        self._version = 1
        self.text = path.read_text(encoding="ascii")
        language = "json" if path.suffix == ".json" else "markdown"
        document = {"uri": self._uri, "languageId": language, "version": 1, "text": self.text}
        client.notify("textDocument/didOpen", {"textDocument": document})
        self._messages = client.diagnostics(self._uri, self._version)

    def replace(self, start: int, end: int, new: str) -> float:
        """The milliseconds from sending the edit to receiving its diagnostics."""
        span = {"start": self._position(start), "end": self._position(end)}
        self.text = self.text[:start] + new + self.text[end:]
        self._version += 1
        change = {"range": span, "text": new} if self._takes_ranges else {"text": self.text}
        document = {"uri": self._uri, "version": self._version}
        self._client.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [change]}
        )
        self._messages = self._client.diagnostics(self._uri, self._version)
        return (self._client.received_at - self._client.sent_at) * 1000

    def type_and_erase(self, offset: int, text: str) -> list[float]:
        places = range(offset, offset + len(text))
        typed = [self.replace(at, at, letter) for at, letter in zip(places, text, strict=True)]
        return typed + [self.replace(at, at + 1, "") for at in reversed(places)]

    def require_finding_on(self, word: str) -> None:
        if not any(word in message for message in self._messages):
            raise BenchmarkError(f"no diagnostic names `{word}`: {self._messages[:5]}")

    def _position(self, offset: int) -> Message:
        line_start = self.text.rfind("\n", 0, offset) + 1
        return {"line": self.text.count("\n", 0, offset), "character": offset - line_start}


def initialize(client: Client, root: Path) -> bool:
    """Whether the server takes ranged edits."""
    capabilities = {"textDocument": {"publishDiagnostics": {"versionSupport": True}}}
    params: Message = {"processId": None, "rootUri": root.as_uri(), "capabilities": capabilities}
    sync = client.request("initialize", params)["capabilities"]["textDocumentSync"]
    client.notify("initialized", {})
    return bool((sync["change"] if isinstance(sync, dict) else sync) == INCREMENTAL_SYNC)


def wait_for_index(client: Client, tree: Tree) -> None:
    while (inventory := client.request("agentmd/inventory", {}))["indexing"]:
        time.sleep(0.2)
    if len(inventory["files"]) != tree.agents:
        raise BenchmarkError(f"indexed {len(inventory['files'])} of {tree.agents} agents")


def edit(side: Server, tree: Tree, path: Path) -> Session:
    began = time.perf_counter()
    with started(side.command, tree.root, subprocess.PIPE, TIME_LIMIT_SECONDS) as server:
        client = Client(server)
        buffer = Buffer(client, path, takes_ranges=initialize(client, tree.root))
        first_diagnostics = (client.received_at - began) * 1000
        buffer.require_finding_on(PLANTED_VALUE)
        if side.has_index:
            wait_for_index(client, tree)

        description_end = buffer.text.index("\ntools:")
        in_description = buffer.type_and_erase(description_end, PHRASE)
        paragraph_end = buffer.text.index(".\n\n- ", len(buffer.text) // 2) + 1
        in_body = buffer.type_and_erase(paragraph_end, PHRASE)

        # A server that merely repeated its first diagnostics would fail here.
        fault_end = buffer.text.index(PLANTED_VALUE) + len(PLANTED_VALUE)
        buffer.replace(fault_end, fault_end, "ion")
        buffer.require_finding_on(f"{PLANTED_VALUE}ion")
        if (megabytes := peak_megabytes(server)) is None:
            raise BenchmarkError("the server ended early")
    return Session(first_diagnostics, in_description, in_body, megabytes)


def edit_settings(side: Server, tree: Tree) -> list[float]:
    """The milliseconds of each keystroke in a permission rule."""
    with started(side.command, tree.root, subprocess.PIPE, TIME_LIMIT_SECONDS) as server:
        client = Client(server)
        buffer = Buffer(client, tree.root / SETTINGS, takes_ranges=initialize(client, tree.root))
        wait_for_index(client, tree)
        times = buffer.type_and_erase(buffer.text.index(' *)"'), COMMAND)

        key_end = buffer.text.index('"permissions') + len('"permissions')
        buffer.replace(key_end, key_end, "s")
        buffer.require_finding_on("permissionss")
    return times
