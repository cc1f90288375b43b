"""opencode. It has plugins, not hooks, so ours passes its events on in Claude Code's format. A plugin cannot ask."""

from collections.abc import Callable

from bencium_gates.core.errors import BadFile
from bencium_gates.hosts.agents.agent import Agent


class Opencode(Agent):
    name, title = "opencode", "opencode"
    file = ".opencode/plugins/bencium-gates.js"
    signs = (".opencode", "opencode.json", "opencode.jsonc")
    caveat = "it loads no plugin when it is started with --pure"
    editors = ("write", "edit", "multiedit", "apply_patch")
    shell = "bash"

    def wired(self, data: bytes) -> bytes:
        from bencium_gates.formats.templates import render

        if self.unwired(data):
            raise BadFile("is not ours", "give it another name")
        return render("hooks/opencode.js", agent=self).encode()

    def unwired(self, data: bytes) -> bytes:
        return b"" if self.call.encode() in data else data

    def gaps(self, read: Callable[[str], bytes]) -> list[str]:
        data = read(self.file)
        return [] if data.replace(b"\r\n", b"\n") == self.wired(b"") else [f"{self.file} is not as we write it"]


AGENT = Opencode()
