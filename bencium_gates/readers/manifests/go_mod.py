"""go.mod."""

import re
from collections.abc import Iterator

from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import is_version, masked
from bencium_gates.readers.text import one_line

_DIRECTIVES = {"module", "go", "toolchain", "godebug", "require", "replace", "exclude", "retract", "tool", "ignore"}
_MAJOR_SUFFIX = re.compile(r"[/.]v\d+$")


def read(text: str, manifest: Manifest) -> object:
    lines = list(_lines(text, manifest))
    replacements = {module_of(words[0]): words[-1] for directive, words, _ in lines if directive == "replace"}
    shape: list[object] = []
    for directive, words, comment in lines:
        if not words:
            shape += comment.split()
        elif directive in ("require", ""):
            manifest.parses &= (directive, len(words)) == ("require", 2)
            shape += _requirement(directive, words, comment.strip(), replacements, manifest)
        else:
            shape += _setting(directive, words, comment, manifest)
    return shape


def _lines(text: str, manifest: Manifest) -> Iterator[tuple[str, list[str], str]]:
    """The directive, words and comment of each line. A line in a block takes the block's directive."""
    block = ""
    for line in text.split("\n"):
        code, _, comment = line.partition("//")
        directive, words = block, code.replace("(", " ( ").replace(")", " ) ").split()
        if words and words[0] in _DIRECTIVES and (not block or words[1:] == ["("]):
            directive, *words = words
        if words[:1] == ["("]:
            manifest.parses &= not block
            block = "" if ")" in words else directive
        elif words == [")"]:
            manifest.parses &= bool(block)
            block = ""
        else:
            yield directive if words else "", words, comment
    manifest.parses &= not block


def _requirement(
    directive: str, words: list[str], comment: str, replacements: dict[str, str], manifest: Manifest
) -> list[object]:
    is_pinned = len(words) == 2 and words[1].startswith("v") and is_version(words[1])
    name = one_line(module_of(words[0])).lower()
    manifest.pins[name] = " ".join(words)
    if comment.partition(";")[0].strip() == "indirect":
        manifest.brought.add(name)
        return [] if is_pinned else [(words, comment)]
    if "." in words[0] + words[-1] and (directive or is_pinned):
        replacement = replacements.get(module_of(words[0]), "")
        manifest.add(module_of(words[0]), replacement if replacement.startswith(".") else None)
    return [(words[0] if is_pinned else words, comment)]


def _setting(directive: str, words: list[str], comment: str, manifest: Manifest) -> list[object]:
    if directive in ("go", "toolchain") and len(words) == 1 and is_version(words[0].removeprefix("go")):
        manifest.pins[""] = f"{manifest.pins.get('', '')} {words[0]}"
        return []  # `go get` raises these, and adds the second, when a dependency asks for it
    if directive == "module":
        manifest.describe(module_of(words[0]))
    return [(directive, list(map(masked, words)) if directive == "replace" else words, comment)]


def module_of(path: str) -> str:
    return _MAJOR_SUFFIX.sub("", path.strip('"`'))
