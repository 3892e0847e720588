"""The pinned hosts, and how to run each without a login. `{url}` stands for the scripted model's address."""

import json
from collections.abc import Callable
from typing import NamedTuple

from corpus.hosts.model import Call, Format, anthropic_messages, gemini_content, openai_chat, openai_responses


class Program(NamedTuple):
    package: str
    version: str
    executable: str
    """A glob under `node_modules`."""
    arguments: list[str]
    """The prompt follows them."""
    variables: dict[str, str]
    stream: Format
    write: Callable[[str, str], Call]
    run: Callable[[str], Call]
    home_files: dict[str, str] = {}
    server: list[str] = []
    """The arguments of a server that must be started first, and listens on `SERVER_PORT`."""


SERVER_PORT = 4096
_CODEX_SETTINGS = (
    "model_provider=fake",
    'model_providers.fake={name="fake",base_url="{url}/v1",env_key="FAKE_KEY",wire_api="responses"}',
    *("analytics.enabled=false", "feedback.enabled=false", "check_for_update_on_startup=false"),
    *("features.plugins=false", "features.apps=false"),
)
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
_OPENCODE_SETTINGS = {
    "model": "fake/scripted",
    "enabled_providers": ["fake"],
    "autoupdate": False,
    "share": "disabled",
    "provider": {
        "fake": {
            "npm": "@ai-sdk/openai-compatible",
            "models": {"scripted": {}},
            "options": {"baseURL": "{url}/v1", "apiKey": "dummy"},
        }
    },
}


def _shell(tool: str) -> Callable[[str], Call]:
    return lambda command: Call(tool, {"command": command, "description": "Run a command"})


def _patch(path: str, text: str) -> Call:
    added = "".join(f"+{line}\n" for line in text.splitlines())
    return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n")


PROGRAMS = {
    "claude-code": Program(
        "@anthropic-ai/claude-code",
        "2.1.358",
        "@anthropic-ai/claude-code-linux-*/claude",
        "--model sonnet --permission-mode acceptEdits --allowedTools Bash -p".split(),
        {"ANTHROPIC_BASE_URL": "{url}", "ANTHROPIC_API_KEY": "dummy", "CLAUDE_CODE_MAX_RETRIES": "0"}
        | dict.fromkeys(("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"), "1"),
        anthropic_messages,
        lambda path, text: Call("Write", {"file_path": path, "content": text}),
        _shell("Bash"),
    ),
    "codex": Program(
        "@openai/codex",
        "0.177.3",
        "@openai/codex-linux-*/vendor/*/bin/codex",
        "exec -m gpt-5.5 -s workspace-write --trust --dangerously-bypass-hook-trust".split()
        + [word for setting in _CODEX_SETTINGS for word in ("-c", setting)],
        {"FAKE_KEY": "dummy"},
        openai_responses,
        _patch,
        lambda command: Call("exec_command", {"cmd": command}),
    ),
    "gemini": Program(
        "@google/gemini-cli",
        "0.72.0",
        "@google/gemini-cli/bundle/gemini.js",
        "-m gemini-2.5-pro --approval-mode yolo -p".split(),
        {"GOOGLE_GEMINI_BASE_URL": "{url}", "GEMINI_API_KEY": "dummy"}
        | dict.fromkeys(("GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_CLI_NO_RELAUNCH"), "true"),
        gemini_content,
        lambda path, text: Call("write_file", {"file_path": path, "content": text}),
        _shell("run_shell_command"),
        home_files={".gemini/settings.json": json.dumps(_GEMINI_SETTINGS, indent=2)},
    ),
    "copilot": Program(
        "@github/copilot",
        "1.0.102",
        "@github/copilot-linux-*/copilot",
        "--allow-all-tools --trust-folder -p".split(),
        {"COPILOT_PROVIDER_BASE_URL": "{url}/v1", "COPILOT_PROVIDER_API_KEY": "dummy", "COPILOT_MODEL": "gpt-4.1"}
        | {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"},
        openai_chat,
        lambda path, text: Call("create", {"path": path, "file_text": text}),
        _shell("bash"),
    ),
    "opencode": Program(
        "opencode-ai",
        "1.19.5",
        "opencode-linux-*/bin/opencode",
        ["run", "--attach", f"http://127.0.0.1:{SERVER_PORT}"],
        {"OPENCODE_CONFIG_CONTENT": json.dumps(_OPENCODE_SETTINGS), "npm_config_offline": "true"}
        | {
            f"OPENCODE_DISABLE_{part}": "1"
            for part in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        },
        openai_chat,
        lambda path, text: Call("write", {"filePath": path, "content": text}),
        _shell("bash"),
        # On its own, `opencode run` exits before a follow-up can be sent.
        server=["serve", "--port", str(SERVER_PORT)],
    ),
}
