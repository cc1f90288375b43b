"""go.mod."""

from __future__ import annotations

import re

from ..text import is_version, masked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_DIRECTIVES = {"module", "go", "toolchain", "godebug", "require", "replace", "exclude", "retract", "tool", "ignore"}
_MAJOR_SUFFIX = re.compile(r"[/.]v\d+$")


def _module(path: str) -> str:
    return _MAJOR_SUFFIX.sub("", path.strip('"`'))


def read(text: str, manifest: Manifest) -> object:
    shape: list[object] = []
    required = set()
    folders = {}
    block = ""
    for line in text.split("\n"):
        code, _, comment = line.partition("//")
        words = code.replace("(", " ( ").replace(")", " ) ").split()
        if words and words[0] in _DIRECTIVES and (not block or words[1:] == ["("]):
            directive, words = words[0], words[1:]
        else:
            directive = block
        if words[:1] == ["("]:
            manifest.parses &= not block
            block = "" if ")" in words else directive
        elif words == [")"]:
            manifest.parses &= bool(block)
            block = ""
        elif not words:
            shape += comment.split()
        elif directive in ("require", ""):
            is_pinned = len(words) == 2 and words[1].startswith("v") and is_version(words[1])
            manifest.parses &= bool(directive) and len(words) == 2
            is_indirect = comment.partition(";")[0].strip() == "indirect"
            if not is_indirect and "." in words[0] + words[-1] and (directive or is_pinned):
                required.add(_module(words[0]))
            if not (is_indirect and is_pinned):
                shape.append((words[0] if is_pinned else words, comment.strip()))
        elif directive in ("go", "toolchain") and len(words) == 1 and is_version(words[0].removeprefix("go")):
            continue  # `go get` raises these, and adds the second, when a dependency asks for it
        else:
            if directive == "module":
                manifest.describe(_module(words[0]))
            if directive == "replace" and words[-1].startswith("."):
                folders[_module(words[0])] = words[-1]
            shape.append((directive, [masked(word) for word in words] if directive == "replace" else words, comment))
    manifest.parses &= not block
    for name in required:
        manifest.add(name, folders.get(name))
    return shape
