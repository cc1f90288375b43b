"""One module to a manifest format, beside the `*_syntax` modules that they load files with.

Each has `read(text, manifest)`, which fills the manifest in and returns the file with its versions masked.
"""

from __future__ import annotations

from ..text import masked

TYPE_CHECKING = False
if TYPE_CHECKING:
    Table = dict[str, object]


def table(value: object, *keys: str) -> Table:
    """The table at these keys, or an empty one: a file that parses may still hold anything anywhere."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def mask(holder: Table, key: str) -> None:
    if key in holder:
        holder[key] = masked(holder[key])


def mask_entry(holder: Table, key: str) -> None:
    """Mask `key = "1.0"` or `key = { version = "1.0" }`."""
    mask(holder, key)
    mask(table(holder, key), "version")
