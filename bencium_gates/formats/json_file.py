"""JSON that has one reading only."""

from typing import Any

from bencium_gates.core.errors import BadFile
from bencium_gates.formats.text import decode

MAX_DEPTH = 50


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise BadFile("an object repeats a key")
    return mapping


def load_json(data: bytes) -> Any:
    import json

    too_deep = BadFile(f"is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        document = json.loads(decode(data), object_pairs_hook=_unique)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise BadFile(f"not valid JSON: {error}") from None
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        nested = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [child for children in nested for child in children]
        if not level:
            return document
    raise too_deep


def canonical(document: object) -> bytes:
    """The form in which a receipt is written, compared and signed."""
    import json

    return (json.dumps(document, indent=2, sort_keys=True) + "\n").encode()
