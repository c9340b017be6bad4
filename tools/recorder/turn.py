"""One turn of the mock model, in which the main session or a subagent makes one call."""

import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

from mock_model import MockModel, ToolCall, text_of
from probes import Json
from sandbox import RecorderError
from trees import ALLOW, ASK, DENY


def new_prompt() -> str:
    return f"go {uuid.uuid4().hex}"


@dataclass
class Turn:
    """Requests are told apart by the prompt that they hold."""

    model: MockModel
    # The last is the call under test. The others prepare for it.
    calls: list[ToolCall]
    # Given the subagent's prompt, the main session's calls that start it.
    start_subagent: Callable[[str], list[ToolCall]] | None = None
    prompt: str = field(default_factory=new_prompt)
    call_id: str = ""
    was_asked: bool = False

    def __post_init__(self) -> None:
        self.pending = {self.prompt: self.calls}
        if self.start_subagent:
            subagent_prompt = new_prompt()
            starts = self.start_subagent(subagent_prompt)
            self.pending = {self.prompt: starts, subagent_prompt: self.calls}
        self.model.script = self.next_call

    def next_call(self, request: Json) -> ToolCall | None:
        text = text_of(request)
        calls = next((calls for prompt, calls in self.pending.items() if prompt in text), [])
        if not calls:
            return None
        if calls is self.calls and len(calls) == 1:
            self.call_id = self.model.latest_id
        return calls.pop(0)

    def approves(self) -> bool:
        """Answer a permission request: yes while preparing, no to the call under test."""
        self.was_asked = bool(self.call_id)
        return not self.was_asked

    def result(self) -> Json | None:
        if not self.call_id:
            return None
        return find_result(self.model.requests[-8:], self.call_id)

    def decision(self, refusal: str) -> str:
        """`refusal` is an expression that finds the runtime's words for a refused call."""
        if self.was_asked:
            return ASK
        result = self.result()
        if result is None:
            raise RecorderError("it has no result" if self.call_id else "it was never made")
        return DENY if re.search(refusal, text_of(result)) else ALLOW


def find_result(part: object, call_id: str) -> Json | None:
    """The result of a call within requests, in any vendor's form."""
    if isinstance(part, dict):
        is_result = "output" in part or "response" in part
        keys = ["call_id", "id"] if is_result else ["tool_use_id", "tool_call_id"]
        if any(part.get(key) == call_id for key in keys):
            return part
        part = list(part.values())
    if isinstance(part, list):
        return next(filter(None, (find_result(item, call_id) for item in part)), None)
    return None
