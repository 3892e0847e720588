"""Each host's payloads in and exact answers out. `payloads/` holds what the real programs sent."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from slopscan.hosts import HOST_NAMES, host_named
from slopscan.session.events import Answer, Event
from slopscan.session.goal.transcript import transcript_tail
from slopscan.session.log import recent_failures
from tests.samples import parser

RECORDED = Path(__file__).parent / "payloads"
EVENTS = {"pre-write": "pre-edit", "post-write": "post-edit", "prompt-submit": "prompt"}
CURSOR = {"conversation_id": "c", "cursor_version": "3.24", "cwd": "", "workspace_roots": ["/p"]}
DOCUMENTED = {
    "cursor": {
        "prompt": CURSOR | {"prompt": "Go"},
        "pre-edit": CURSOR | {"tool_name": "Write", "tool_input": {"file_path": "/p/a.py"}},
        "post-edit": CURSOR | {"file_path": "/p/a.py", "edits": []},
        "pre-shell": CURSOR | {"command": "ls"},
    },
    "kiro": {
        "prompt": {"session_id": "c", "cwd": "/p", "prompt": "Go"},
        "pre-edit": {"session_id": "c", "cwd": "/p", "tool_name": "delete_file", "tool_input": {"targetFile": "a.py"}},
        "pre-shell": {"session_id": "c", "cwd": "/p", "tool_name": "execute_bash", "tool_input": {"command": "ls"}},
    },
    "devin": {
        "prompt": {"session_id": "c", "prompt": "Go"},
        "pre-edit": {"session_id": "c", "tool_name": "write", "tool_input": {"file_path": "/p/a.py"}},
        "pre-shell": {"session_id": "c", "tool_name": "exec", "tool_input": {"command": "ls"}},
    },
    "windsurf": {
        "prompt": {"trajectory_id": "c", "tool_info": {"user_prompt": "Go"}},
        "pre-edit": {"trajectory_id": "c", "tool_info": {"file_path": "/p/a.py"}},
        "pre-shell": {"trajectory_id": "c", "tool_info": {"command_line": "ls", "cwd": "/p"}},
    },
}


def nested(event, **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def recorded(folder, name, repo):
    return (RECORDED / folder / f"{name}.json").read_text().replace("/home/user/project", str(repo.root))


@pytest.mark.parametrize("folder", sorted(path.name for path in RECORDED.iterdir()))
def test_a_recorded_session(repo, folder):
    host = "claude-code" if folder.endswith("claude-settings") else folder
    repo.commit({"money.py": parser(), "slopscan.toml": 'protected = ["greet.py"]\ngate.deny = ["echo original"]'})

    def send(name):
        event = "stop" if name.startswith("stop") else EVENTS.get(name, name)
        done = repo.run("hook", event, "--host", host, input=recorded(folder, name, repo))
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert "smallest diff" in send("session-start")
    send("prompt-submit")
    assert "Add a greeting module." in (repo.root / ".scope.json").read_text()
    assert "`protected`" in send("pre-write")
    assert "echo original" in send("pre-shell")
    repo.write({"greet.py": parser("greet")})
    assert "repeats `parse_amount`" in send("post-write")
    assert "FINAL REVIEW" in send("stop")
    repo.write({"greet.py": ""})
    assert send("stop-after-followup").strip() in ("", "{}")
    assert recent_failures(1) == []


@pytest.mark.parametrize(
    ("host", "name", "paths"),
    [
        ("codex", "post-edit-multi-file", ("a.py", "greet.py", "b.py", "README.md")),
        ("copilot", "pre-apply-patch", ("greet.py",)),
        ("gemini", "post-edit-failure", ()),
    ],
)
def test_the_files_of_an_edit(repo, host, name, paths):
    assert host_named(host).read(Event.POST_EDIT, json.loads(recorded(host, name, repo))).paths == paths


@pytest.mark.parametrize(("host", "event"), [(host, event) for host, events in DOCUMENTED.items() for event in events])
def test_documented_payloads(monkeypatch, host, event):
    monkeypatch.setenv("DEVIN_PROJECT_DIR", "/p")
    request = host_named(host).read(Event(event), DOCUMENTED[host][event])
    seen = request.prompt + request.command + "".join(str(request.folder / path) for path in request.paths)
    assert (request.conversation, seen) == ("c", {"prompt": "Go", "pre-shell": "ls"}.get(event, "/p/a.py"))


DENY = {"permissionDecision": "deny", "permissionDecisionReason": "R"}
BLOCK = {"decision": "block", "reason": "R"}
CONTEXT = nested("SessionStart", additionalContext="R")
SHAPES = {
    "claude-code": (CONTEXT, nested("PreToolUse", **DENY), BLOCK, ""),
    "codex": (CONTEXT, nested("PreToolUse", **DENY), BLOCK, ""),
    "gemini": (CONTEXT, {"decision": "deny", "reason": "R"}, BLOCK, {}),
    "copilot": ({"additionalContext": "R"}, DENY, BLOCK, ""),
    "cursor": (
        {"additional_context": "R"},
        {"permission": "deny", "user_message": "R", "agent_message": "R"},
        {"followup_message": "R"},
        {},
    ),
    "devin": (CONTEXT, BLOCK, BLOCK, ""),
    "kiro": ("R", (2, "R"), BLOCK, ""),
    "windsurf": ("", (2, "R"), "", ""),
    "opencode": ({"context": "R"}, {"deny": "R"}, {"follow_up": "R"}, ""),
}


@pytest.mark.parametrize("host", HOST_NAMES)
def test_the_exact_shape_of_each_answer(host):
    def shape(event, **fields):
        reply = host_named(host).write(Event(event), Answer(**fields), {"sessionId": "c"})
        if reply.status:
            return reply.status, reply.stderr
        return json.loads(reply.stdout) if reply.stdout.startswith("{") else reply.stdout

    answers = shape("session-start", context="R"), shape("pre-shell", deny="R"), shape("stop", follow_up="R")
    assert (*answers, shape("pre-shell")) == SHAPES[host]


def test_copilot_in_vs_code_gets_the_nested_form_too():
    reply = host_named("copilot").write(Event.STOP, Answer(follow_up="R"), {"hook_event_name": "Stop"})
    assert json.loads(reply.stdout) == BLOCK | nested("Stop", **BLOCK)


def test_cursor_gets_one_review_and_late_context_through_either_hook_file(repo):
    def send(event, host="cursor", **fields):
        payload = "\ufeff\ufeff" + json.dumps(CURSOR | {"workspace_roots": []} | fields)
        return json.loads(repo.run("hook", event, "--host", host, input=payload).stdout)

    repo.commit({"money.py": parser()})
    assert send("prompt", prompt="Go") == {"continue": True}
    repo.write({"a.py": parser("cents")})
    assert send("post-edit", file_path=str(repo.root / "a.py")) == {}
    assert "duplicate-function" in send("post-tool")["additional_context"]
    assert send("post-tool") == {}
    assert "FINAL REVIEW" in send("stop", "claude-code", status="completed", loop_count=0)["followup_message"]
    assert send("stop", status="completed", loop_count=0) == {}


def test_kiro_gets_the_doctrine_with_the_first_prompt_and_denials_by_exit_2(repo):
    def send(event, **fields):
        return repo.run("hook", event, "--host=kiro", input=json.dumps({"session_id": "c", **fields}))

    repo.write({"slopscan.toml": 'protected = ["a.py"]'})
    assert ["smallest diff" in send("prompt", prompt="Go").stdout for _ in range(2)] == [True, False]
    denied = send("pre-edit", tool_name="fs_write", tool_input={"path": "a.py"})
    assert (denied.returncode, "`protected`" in denied.stderr) == (2, True)


@pytest.mark.parametrize(
    "arguments", [[], ["stop"], ["stop", "--host"], ["halt", "--host=codex"], ["stop", "--host=vim"]]
)
def test_bad_arguments_fail_open_and_are_logged(repo, arguments):
    done = repo.run("hook", *arguments, input="{}")
    assert (done.returncode, done.stdout, len(recent_failures(1))) == (0, "", 1)


def test_a_hook_gives_up_when_its_input_never_ends(repo):
    script = (
        "from slopscan.hosts import exchange as e; e.FIRST_SECONDS = 0.1; e.Exchange('stop', 'gemini', False).run()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        assert (hook.stdout.read(), hook.wait()) == (b"{}\n", 0)
    assert "ran out of time" in recent_failures(1)[0]


@pytest.mark.parametrize("name", ["session-start", "prompt-submit", "pre-write", "pre-shell"])
def test_hooks_that_do_not_scan_import_none_of_the_engine(repo, name):
    environment = {**os.environ, "PYTHONVERBOSE": "1"}
    payload = recorded("codex", name, repo)
    imports = repo.run("hook", EVENTS.get(name, name), "--host=codex", input=payload, env=environment).stderr
    assert "slopscan.session" in imports
    assert [layer for layer in ("engine", "rules", "syntax", "facts") if f"slopscan.{layer}" in imports] == []


@pytest.mark.parametrize("name", ["pre-write", "pre-shell"])
def test_a_hook_before_a_tool_reads_the_settings_without_the_slow_imports(repo, name):
    repo.write({"slopscan.toml": 'protected = ["greet.py"]\ngate.deny = ["echo original"]'})
    payload, environment = recorded("codex", name, repo), {**os.environ, "PYTHONVERBOSE": "1"}
    done = repo.run("hook", EVENTS.get(name, name), "--host=codex", input=payload, env=environment)
    assert '"deny"' in done.stdout
    assert [module for module in ("msgspec", "sqlite3", "argparse") if f"import '{module}'" in done.stderr] == []


def test_gemini_s_prompt_loses_the_injected_doctrine_and_its_false_flag_is_not_believed():
    read = host_named("gemini").read
    assert read(Event.PROMPT, {"prompt": "<hook_context>Be\nbrief.</hook_context>\n\nGo"}).prompt == "Go"
    assert read(Event.STOP, {"stop_hook_active": False}).is_continuation is None


def test_opencode_s_messages_stand_in_for_a_transcript():
    ran = {"type": "tool", "tool": "bash", "state": {"input": {"command": "pytest"}, "output": "3 passed"}}
    messages = [
        {"info": {"role": "user"}, "parts": [{"type": "text", "text": "Fix it"}]},
        {"info": {"role": "assistant"}, "parts": [{"type": "step-start"}, ran, {"type": "text", "text": "Done"}]},
    ]
    request = host_named("opencode").read(Event.STOP, {"messages": messages})
    assert transcript_tail("", "", request.messages) == "user: Fix it\ntool: bash pytest 3 passed\nagent: Done"
