"""Codex with the manual's hook file, through `codex app-server`."""

from collections.abc import Iterator
from contextlib import contextmanager

from codex_decisions import CONFIG, PROGRAM
from hook_bench import Bench, Change, Outcome, User, Write
from json_rpc import Peer
from mock_model import ToolCall, mock_model, responses_stream
from probes import write_files
from sandbox import TREE_TIME_LIMIT_SECONDS
from turn import Turn


def patch(change: Change) -> ToolCall:
    header = f"Update File: {change.path}\n@@" if change.old else f"Add File: {change.path}"
    removed = [f"-{line}" for line in change.old.splitlines()]
    added = [f"+{line}" for line in change.new.splitlines()]
    lines = ["*** Begin Patch", f"*** {header}", *removed, *added, "*** End Patch"]
    return ToolCall("apply_patch", {"input": "\n".join(lines) + "\n"})


def trust_hooks(peer: Peer) -> None:
    """Do what a user does under `/hooks`."""
    listing = peer.request("hooks/list", {"cwds": [str(peer.box.project)]})
    state = {h["key"]: {"trusted_hash": h["currentHash"]} for h in listing["data"][0]["hooks"]}
    edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
    peer.request("config/batchWrite", {"edits": [edit], "reloadUserConfig": True})


@contextmanager
def start(bench: Bench) -> Iterator[Write]:
    box = bench.stage.box
    bench.add_documented_file(".codex/hooks.json")
    with mock_model(responses_stream) as model:
        config = CONFIG.format(own="", url=model.url, project=box.project)
        write_files(box.home, {".codex/config.toml": config})
        command = [str(bench.node_modules / PROGRAM), "app-server"]
        with box.start(command, bench.stage.environment, TREE_TIME_LIMIT_SECONDS) as process:
            peer = Peer(box, process)
            peer.request("initialize", {"clientInfo": {"name": "recorder", "version": "1"}})
            peer.send({"method": "initialized"})
            trust_hooks(peer)
            thread = peer.request("thread/start", {"cwd": str(box.project)})["thread"]

            def write(change: Change) -> Outcome:
                turn, user = Turn(model, [patch(change)]), User()
                peer.answer = lambda ask: {
                    "decision": "accept" if user.approves(ask) else "decline"
                }
                prompt = [{"type": "text", "text": turn.prompt}]
                peer.request("turn/start", {"threadId": thread["id"], "input": prompt})
                peer.wait_for(lambda message: message.get("method") == "turn/completed")
                return user.outcome(turn)

            yield write
