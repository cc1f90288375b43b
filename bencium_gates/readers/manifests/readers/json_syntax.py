"""JSON manifests, whole or broken."""

from __future__ import annotations

import json
import re

from ..text import one_line
from . import table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest
    from . import Table

# A key, of whose quotes and colon one may be missing, and the string that it holds, if any; or a closing brace.
_TOKEN = (
    r"""(?<![^\s{,])["']?([\w@][\w@./-]*+)(?:["']?[ \t]*+:|["'](?=[ \t]*+["{]))[ \t]*+(\s*+\{|["']?[^"',{}\n]*+)|\}"""
)


def parse_json(text: str) -> Table | None:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def scripts_of(text: str) -> dict[str, str]:
    """A package.json's scripts, also when the file is broken somewhere else."""
    document = parse_json(text)
    if document is None:
        section = re.search(r""""scripts"\s*+:\s*+\{(?:[^"{}]++|"(?:[^"\\\n]++|\\.)*")*""", text)
        document = parse_json("{" + section[0].rstrip(", \t\n") + "}}") if section else None
    # A lone surrogate is valid JSON, but cannot be printed or hashed.
    scripts = table(document, "scripts").items()
    return {one_line(name): re.sub("[\ud800-\udfff]", "?", body) for name, body in scripts if isinstance(body, str)}


def load(text: str, manifest: Manifest, groups: tuple[str, ...]) -> Table:
    """The document; of a broken one, the name and these groups as far as they can be made out."""
    document = parse_json(text)
    if document is not None:
        return document
    manifest.parses = False
    found: dict[str, Table] = {group: {} for group in groups}
    top: Table = {}
    group = None
    for key, value in re.findall(_TOKEN, text):
        if key in found:
            group = found[key]
        elif not key or value.endswith("{"):
            group = None
        else:
            (top if group is None else group).setdefault(key, value.lstrip("\"'"))
    return {"name": top.get("name"), **found}
