"""JSON manifests, whole or broken."""

import json
import re

from bencium_gates.readers.manifests.tables import Table, table
from bencium_gates.readers.text import one_line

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


def load(text: str, groups: tuple[str, ...]) -> tuple[Table, bool]:
    """The document, and whether it parses. Of a broken one, the name and these groups, as far as they are legible."""
    document = parse_json(text)
    if document is not None:
        return document, True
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
    return {"name": top.get("name"), **found}, False
