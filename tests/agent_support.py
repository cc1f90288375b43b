"""Real coding agents, each driven by a scripted model on loopback. The script is a list of tool calls."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support import need


class Screen:
    """A tmux server of its own, which draws the agent's screen as text."""

    def __init__(self, folder):
        self._socket = f"{folder}/tmux"

    def tmux(self, *words):
        command = ("tmux", "-u", "-f", os.devnull, "-S", self._socket, *words)
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def wait_for(self, pattern):
        deadline = time.monotonic() + 90
        while not re.search(pattern, shown := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, shown
            time.sleep(0.1)

    def press(self, key):
        time.sleep(0.7)  # a key that comes at once is taken for part of a paste, or is ignored
        self.tmux("send-keys", key)

    def say(self, word):
        self.press(word)
        self.wait_for(word)
        self.press("Enter")


class Driver:
    """One agent: how to start it, and the wire format of its model."""

    def __init__(self, project, home):
        need(self.name)
        self.project, self.home, self.script, self.heard = project, home, [], []

    def run(self, *script):
        """Plays the script. Returns all that the model was told by the end."""
        self.script, self.heard = list(script), []
        with self.serving() as url:
            result = self.project.run("env", "-i", *self.environment(url), self.name, *self.headless)
        assert self.heard and not self.script, result
        return self.heard[-1]

    @contextmanager
    def on_screen(self, *options):
        need("tmux")
        with self.serving() as url, tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
            command = shlex.join(["env", "-i", "TERM=xterm", *self.environment(url), self.name, *options])
            screen = Screen(folder)
            screen.tmux("new", "-d", "-x", "140", "-y", "100", "-c", str(self.project.path), f"{command}; read")
            try:
                yield screen
            finally:
                screen.tmux("kill-server")

    def environment(self, url):
        """Nothing of ours but a PATH. Whatever is not for loopback goes to a proxy that refuses it."""
        programs = (sys.executable, *map(shutil.which, (self.name, "node", "git", "sh")))
        path = os.pathsep.join(dict.fromkeys(str(Path(program).parent) for program in programs))
        self.home.mkdir(exist_ok=True)
        (self.home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
        proxies = {"HTTPS_PROXY": url, "HTTP_PROXY": url, "NO_PROXY": "127.0.0.1"}
        variables = {"HOME": self.home, "PATH": path, "LANG": "C.UTF-8", **proxies, **self.configure(url)}
        return [f"{name}={value}" for name, value in variables.items()]

    def save(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text if isinstance(text, str) else json.dumps(text))

    @contextmanager
    def serving(self):
        driver = self

        class Model(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                is_turn = bool(json.loads(body).get("tools")) and "count_tokens" not in self.path
                driver.heard += [body] * is_turn
                call = driver.script.pop(0) if is_turn and driver.script else None
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in driver.stream(call, f"call_{len(driver.heard)}"):
                    label = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{label}data: {json.dumps(event)}\n\n".encode())

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()


class Claude(Driver):
    name = "claude"
    headless = ("-p", "hi", "--permission-mode", "acceptEdits", "--allowedTools", "Bash")

    def configure(self, url):
        trusted = {str(self.project.path): {"hasTrustDialogAccepted": True}}
        self.save(".claude.json", {"hasCompletedOnboarding": True, "projects": trusted})
        quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": 1}
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_AUTH_TOKEN": "dummy", **quiet}

    def write(self, path, text):
        return "Write", {"file_path": str(self.project.path / path), "content": text}

    def shell(self, command):
        return "Bash", {"command": command}

    def stream(self, call, call_id):
        usage = {"input_tokens": 1, "output_tokens": 1}
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        if call:
            block = {"type": "tool_use", "id": call_id, "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        message = {
            "id": f"m_{call_id}",
            "type": "message",
            "role": "assistant",
            "model": "m",
            "content": [],
            "usage": usage,
        }
        yield {"type": "message_start", "message": message}
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
        yield {"type": "message_stop"}


class Codex(Driver):
    name = "codex"
    # Its sandbox would keep git from writing, and not every machine can start it.
    headless = ("exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust", "hi")

    def configure(self, url):
        self.save(
            ".codex/config.toml",
            'model = "gpt-5.5"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false\nallow_login_shell = false\n'
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{url}/v1"\nenv_key = "KEY"\nwire_api = "responses"\n'
            f'[projects."{self.project.path}"]\ntrust_level = "trusted"\n[analytics]\nenabled = false\n',
        )
        return {"KEY": "dummy"}

    def write(self, path, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return {
            "type": "custom_tool_call",
            "name": "apply_patch",
            "input": f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n",
        }

    def shell(self, command):
        return {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": command})}

    def stream(self, call, call_id):
        said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        yield {"type": "response.created", "response": {"id": call_id}}
        yield {"type": "response.output_item.done", "item": call | {"call_id": call_id} if call else said}
        yield {"type": "response.completed", "response": {"id": call_id}}


class Gemini(Driver):
    name = "gemini"
    headless = ("-p", "hi", "--yolo")

    def configure(self, url):
        general = {"enableAutoUpdate": False, "enableAutoUpdateNotification": False}
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": "gemini-2.5-pro"}}
        self.save(
            ".gemini/settings.json", {**settings, "general": general, "privacy": {"usageStatisticsEnabled": False}}
        )
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def write(self, path, text):
        return {"name": "write_file", "args": {"file_path": path, "content": text}}

    def shell(self, command):
        return {"name": "run_shell_command", "args": {"command": command}}

    def stream(self, call, _):
        part = {"functionCall": call} if call else {"text": "Done."}
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


class ChatCompletions(Driver):
    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def stream(self, call, call_id):
        delta = {"role": "assistant", "content": "Done."}
        if call:
            function = {"name": call[0], "arguments": json.dumps(call[1])}
            delta = {
                "role": "assistant",
                "tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}],
            }
        chunk = {"id": call_id, "object": "chat.completion.chunk", "created": 1, "model": "m"}
        yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}]}


class Copilot(ChatCompletions):
    name = "copilot"
    headless = ("-p", "hi", "--allow-all")

    def configure(self, url):
        self.save(".copilot/config.json", {"trustedFolders": [str(self.project.path)]})
        return {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "scripted"}

    def write(self, path, text):
        return "create", {"path": str(self.project.path / path), "file_text": text}


class Opencode(ChatCompletions):
    name = "opencode"
    headless = ("run", "hi")

    def configure(self, url):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
            "models": {"m": {}},
        }
        self.save(".config/opencode/opencode.json", {"provider": {"scripted": provider}, "model": "scripted/m"})
        quiet = {f"OPENCODE_DISABLE_{name}": "true" for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS")}
        return {**quiet, "npm_config_offline": "true"}

    def write(self, path, text):
        return "write", {"filePath": str(self.project.path / path), "content": text}
