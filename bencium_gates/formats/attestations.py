"""The evidence format: what a person, an agent or a reviewer says about rows."""

import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from bencium_gates.core.errors import BadFile
from bencium_gates.formats.acceptance import Row, row_text
from bencium_gates.formats.json_file import load_json
from bencium_gates.formats.schema import conform
from bencium_gates.formats.text import decode

STRICTEST_FIRST = ("fail", "skip", "pass")


class Attestation(NamedTuple):
    status: str
    evidence: str


Attestations = dict[str, Attestation]


def key_of(text: str, url: str | None = None) -> str:
    """Evidence may quote a row with its bullet, box or tag, and with the URL filled in or not."""
    text = row_text(text.strip().removeprefix("- "))
    return (text.replace("{{deploy_url}}", url) if url else text).casefold()


def parse_attestations(data: bytes, kind: str, url: str | None = None) -> Attestations:
    """From JSON, or from the last fenced JSON block of an agent's answer."""
    text = decode(data).strip()
    fenced = re.split(r"(?im)^ *```json *$", text)
    if len(fenced) > 1 and not text.startswith("{"):
        text = fenced[-1].partition("\n```")[0]
    found: Attestations = {}
    for item in conform(_items(load_json(text.encode()), kind), "evidence")["items"]:
        key, said = key_of(item["text"], url), Attestation(item["status"], item.get("evidence", "").strip())
        if said.status == "pass" and not said.evidence:
            said = Attestation("fail", "")
        found[key] = min(found.get(key, said), said, key=lambda one: STRICTEST_FIRST.index(one.status))
    return found


def _items(document: Any, kind: str) -> Any:
    """bencium-loop's result blocks keep the list under other names."""
    marker = document.get("_marker") if isinstance(document, dict) else None
    if marker is None:
        return document
    if marker != f"bencium-{kind}-result":
        raise BadFile(f"holds a {marker} block, but {kind} needs bencium-{kind}-result")
    return document.get("soft_checks_local") if kind == "verify" else {"items": document.get("rows")}


def blank_form(rows: Iterable[Row]) -> dict[str, Any]:
    return {"items": [{"text": row.name, "status": "pass|fail|skip", "evidence": ""} for row in rows]}


def form_text(form: dict[str, Any]) -> str:
    items = ",\n".join(f"  {json.dumps(item, ensure_ascii=False)}" for item in form["items"])
    return f'{{"items": [\n{items}\n]}}'
