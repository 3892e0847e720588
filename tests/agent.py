"""Plays an agent's host: sends hook payloads to the real command, in a scratch repository."""

import json
import os

from slopscan.hosts.claude_code import EVENT_NAMES


class Agent:
    """Speaks Claude Code's dialect."""

    def __init__(self, repo, session="one"):
        self.repo, self.session = repo, session
        self.options = ["--host", "claude-code"]

    def send(self, event, **fields):
        payload = {
            "session_id": self.session,
            "cwd": str(self.repo.root),
            "hook_event_name": EVENT_NAMES[event],
            **fields,
        }
        done = self.repo.run("hook", event, *self.options, input=json.dumps(payload), env=os.environ)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def start(self):
        return self._context("session-start")

    def prompt(self, words="Add refunds."):
        self.send("prompt", prompt=words)
        return self

    def edit(self, path, content):
        self.repo.write({path: content})
        return self._context("post-edit", tool_name="Write", tool_input={"file_path": str(self.repo.root / path)})

    def stop(self, again=False, **fields):
        """The follow-up, or nothing when the agent is let go."""
        return self.send("stop", stop_hook_active=again, **fields).get("reason", "")

    @property
    def contract(self):
        return json.loads((self.repo.root / ".scope.json").read_text())

    def declare(self, **fields):
        self.repo.write({".scope.json": json.dumps(self.contract | fields)})

    def _context(self, event, **fields):
        return self.send(event, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")
