"""A loopback model that keeps each request and answers with scripted tool calls."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from probes import Json


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Json


# The call to answer a request with, or None to end the turn.
Script = Callable[[Json], ToolCall | None]
# One vendor's event stream for such an answer, given an id for it.
Encoder = Callable[[str, ToolCall | None], str]


@dataclass
class MockModel:
    url: str = ""
    script: Script = lambda _: None
    requests: list[Json] = field(default_factory=list)

    @property
    def latest_id(self) -> str:
        """The id of the answer to the latest request."""
        return f"call_{len(self.requests)}"


@contextmanager
def mock_model(encode: Encoder) -> Iterator[MockModel]:
    model = MockModel()
    one_at_a_time = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            request["url_path"] = self.path
            if not (request.get("stream") or "alt=sse" in self.path):
                # Token counts and other side requests: runtimes carry on without them.
                self.send_error(404)
                return
            with one_at_a_time:
                model.requests.append(request)
                stream = encode(model.latest_id, model.script(request)).encode()
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.send_header("content-length", str(len(stream)))
            self.end_headers()
            self.wfile.write(stream)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        model.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()


def text_of(value: object) -> str:
    """Every string in a part of a request, whatever the vendor's nesting."""
    if isinstance(value, dict):
        return text_of(list(value.values()))
    if isinstance(value, list):
        return "\n".join(map(text_of, value))
    return value if isinstance(value, str) else ""


def anthropic_stream(call_id: str, call: ToolCall | None) -> str:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "ok"}
    if call:
        block = {"type": "tool_use", "id": call_id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": call_id, "role": "assistant", "model": "mock", "content": [], "usage": usage}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    events: dict[str, Json] = {
        "message_start": {"message": {"type": "message", **message}},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": stop, "usage": usage},
        "message_stop": {},
    }
    return "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **body})}\n\n"
        for kind, body in events.items()
    )


def chat_completions_stream(call_id: str, call: ToolCall | None) -> str:
    delta: Json = {"role": "assistant", "content": "ok"}
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        tool_call = {"index": 0, "id": call_id, "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [tool_call]}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    chunk = {"id": call_id, "object": "chat.completion.chunk", "model": "mock", "choices": [choice]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


def chat_completions_tools(request: Json) -> set[str]:
    return {tool["function"]["name"] for tool in request.get("tools", [])}


def gemini_stream(call_id: str, call: ToolCall | None) -> str:
    part: Json = {"text": "ok"}
    if call:
        part = {"functionCall": {"id": call_id, "name": call.name, "args": call.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return f"data: {json.dumps({'candidates': [candidate]})}\n\n"


def responses_stream(call_id: str, call: ToolCall | None) -> str:
    """A name may be `namespace.tool`. A lone argument `input` is free text for a custom tool."""
    content = [{"type": "output_text", "text": "ok"}]
    item: Json = {"type": "message", "role": "assistant", "id": call_id, "content": content}
    if call:
        namespace, _, name = call.name.rpartition(".")
        item = {"type": "function_call", "arguments": json.dumps(call.arguments)}
        if list(call.arguments) == ["input"]:
            item = {"type": "custom_tool_call", **call.arguments}
        item |= {"call_id": call_id, "name": name, "namespace": namespace or None}
    events: list[Json] = [
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id}},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
