"""JSON-RPC, one message a line, with a runtime that also sends requests of its own."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from probes import Json
from sandbox import RecorderError, Sandbox


@dataclass
class Peer:
    box: Sandbox
    process: "subprocess.Popen[str]"
    # The result for a request from the runtime.
    answer: Callable[[Json], Json] = lambda _: {}
    last_id: int = 0

    def send(self, message: Json) -> None:
        assert self.process.stdin
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def wait_for(self, is_awaited: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        for line in self.process.stdout:
            message: Json = json.loads(line) if line.startswith("{") else {}
            if "id" in message and "method" in message:
                self.send({"id": message["id"], "result": self.answer(message)})
            elif is_awaited(message):
                return message
        raise self.box.failure("it ended early")

    def request(self, method: str, params: Json) -> Json:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        reply = self.wait_for(lambda message: message.get("id") == self.last_id)
        if "error" in reply:
            raise RecorderError(f"{method}: {reply['error']}")
        result: Json = reply["result"]
        return result
