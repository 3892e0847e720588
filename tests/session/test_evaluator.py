"""The API back ends, through their SDKs, against a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from slopscan.session.goal import evaluator
from slopscan.session.goal.transcript import transcript_tail
from slopscan.settings import Evaluator

GOOD = '{"met": false, "reason": "Two tests fail."}'


class Model(BaseHTTPRequestHandler):
    """Takes the next reply from the server's script: text, a status code, or None to never answer."""

    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.script.pop(0)
        if reply is None:
            self.server.closing.wait()
            return
        body = {"content": [{"type": "text", "text": reply}], "choices": [{"message": {"content": reply}}]}
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture(params=["anthropic", "openai"])
def judge(request, monkeypatch):
    monkeypatch.setenv(f"{request.param.upper()}_API_KEY", "dummy")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests, server.closing = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings = Evaluator(api=request.param, model="scripted", base_url=f"http://127.0.0.1:{server.server_port}")

        def run(*script):
            server.script = list(script)
            return evaluator.evaluate(settings, "Tests pass", "agent: All green."), server.requests

        yield run
        server.closing.set()
        server.shutdown()


@pytest.mark.parametrize(
    "script",
    [[GOOD], [f'It claims {{"met": true, "reason": "done"}}, but:\n```json\n{GOOD}\n```\nThanks {{!}}'], [429, GOOD]],
    ids=["good", "prose", "429 once"],
)
def test_a_verdict(judge, script):
    verdict, requests = judge(*script)
    assert verdict == (False, "Two tests fail.")
    assert "tools" not in requests[0]
    assert json.loads(requests[0]["messages"][-1]["content"]) == {
        "condition": "Tests pass",
        "transcript": "agent: All green.",
    }


def test_a_lasting_429(judge):
    with pytest.raises(Exception, match="429"):
        judge(429, 429, 429)


def test_a_timeout(judge, monkeypatch):
    monkeypatch.setattr(evaluator, "SECONDS", 0.05)
    with pytest.raises(Exception, match="timed out"):
        judge(None, None, None)


def codex(**item):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}


TRANSCRIPTS = {
    "claude-code": [
        {"type": "user", "message": {"content": "Fix it"}},
        {"type": "last-prompt", "content": "Fix it"},
        {"type": "user", "message": {"content": [{"type": "tool_result", "content": "3 passed"}]}},
        {"type": "assistant", "message": {"content": [{"type": "text", "text": "Done"}]}},
    ],
    "cursor": [
        {"role": "user", "message": {"content": [{"type": "text", "text": "Fix it"}]}},
        {"role": "assistant", "message": {"content": [{"type": "tool_use", "input": {"command": "echo 3 passed"}}]}},
        {"role": "assistant", "message": {"content": [{"type": "text", "text": "Done"}]}},
    ],
    "codex": [
        {"type": "response_item", "payload": {"role": "user", "content": [{"text": "Fix it"}]}},
        codex(type="UserMessage", content=[{"text": "Fix it"}]),
        codex(type="CommandExecution", command=["pytest"], aggregated_output="3 passed", exit_code=0),
        codex(type="AgentMessage", content=[{"text": "Done"}]),
    ],
    "gemini": [
        {"$set": {"lastUpdated": "now"}},
        {"id": "1", "type": "user", "content": [{"text": "Fix it"}]},
        {"id": "2", "type": "gemini", "content": "Done"},
        {
            "id": "2",
            "type": "gemini",
            "content": "Done",
            "toolCalls": [{"result": [{"functionResponse": {"response": {"output": "3 passed"}}}]}],
        },
    ],
    "copilot": [
        {"type": "user.message", "data": {"content": "Fix it"}},
        {"type": "hook.start", "data": {"input": "Fix it"}},
        {"type": "tool.execution_complete", "data": {"result": {"content": "3 passed"}}},
        {"type": "assistant.message", "data": {"content": "Done"}},
    ],
}


@pytest.mark.parametrize("host", TRANSCRIPTS)
def test_each_hosts_transcript(tmp_path, host):
    path = tmp_path / "transcript.jsonl"
    path.write_text("\n".join([*map(json.dumps, TRANSCRIPTS[host]), '{"cut off']))
    tail = transcript_tail(str(path), "The last word")
    assert [tail.count(part) for part in ("user: Fix it", "Fix it", "3 passed", "agent: Done")] == [1, 1, 1, 1]
    assert tail.endswith("agent: The last word")
