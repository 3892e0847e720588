"""A model that follows a script, in the streaming format of each vendor."""

import json
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, NamedTuple

Json = dict[str, Any]


class Call(NamedTuple):
    tool: str
    arguments: Json | str
    """Text for a tool that takes no JSON."""


Reply = Call | str
Format = Callable[[Reply, str], Iterator[Json | str]]
"""From a reply and a fresh id to the events of a stream."""


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, stream: Format, replies: list[Reply]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[str] = []
        self._stream, self._replies, self._ids = stream, iter(replies), count()

    def answer(self, request: Json) -> str:
        """A request that offers no tools, such as one for a title, is no step of the script."""
        reply: Reply = "ok"
        if request.get("tools"):
            self.requests.append(json.dumps(request, ensure_ascii=False))
            reply = next(self._replies, "The script has ended.")
        return "".join(map(_sent, self._stream(reply, f"id_{next(self._ids)}")))


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.server.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"])))).encode()
        self.send_response_only(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_HEAD(self) -> None:
        self.send_response_only(404)
        self.end_headers()

    do_GET = do_HEAD


def _sent(event: Json | str) -> str:
    if isinstance(event, str):
        return f"data: {event}\n\n"
    return (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"


def anthropic_messages(reply: Reply, identity: str) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": identity,
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": usage,
    }
    block: Json
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": f"tool_{identity}", "name": reply.tool, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def openai_responses(reply: Reply, identity: str) -> Iterator[Json]:
    item: Json
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "id": f"msg_{identity}", "role": "assistant", "content": content}
    elif isinstance(reply.arguments, str):
        item = {"type": "custom_tool_call", "call_id": identity, "name": reply.tool, "input": reply.arguments}
    else:
        arguments = json.dumps(reply.arguments)
        item = {"type": "function_call", "call_id": identity, "name": reply.tool, "arguments": arguments}
    yield {"type": "response.created", "response": {"id": identity}}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": {"id": identity, "status": "completed", "output": [item]}}


def openai_chat(reply: Reply, identity: str) -> Iterator[Json | str]:
    delta: Json = {"content": reply}
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        delta = {"tool_calls": [{"index": 0, "id": identity, "type": "function", "function": function}]}
    chunk = {"id": identity, "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    reason = "tool_calls" if isinstance(reply, Call) else "stop"
    yield {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}
    yield "[DONE]"


def gemini_content(reply: Reply, _: str) -> Iterator[Json]:
    part = (
        {"functionCall": {"name": reply.tool, "args": reply.arguments}} if isinstance(reply, Call) else {"text": reply}
    )
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
