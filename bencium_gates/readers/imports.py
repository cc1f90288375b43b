"""The names that a file imports, read line by line in any of our languages."""

import re
from collections.abc import Iterable

_IMPORT = rb"(?:import|from|use) |.*= require\("
_SOURCE = rb"""["'][^"']*["']|^from +\S+|^use +(?:\w+::)+"""
_KEYWORDS = rb"\b(?:import|from|use|const|let|var|require|static|type)\b"


def is_import(line: bytes) -> bool:
    return re.match(_IMPORT, line) is not None


def rebound(old: Iterable[bytes], new: Iterable[bytes]) -> set[bytes]:
    """The names that the new lines import and the old ones did not, or not as the same thing. `*` is a name."""
    return {re.findall(rb"\w+|\*", item)[-1] for _, item in _bindings(new) - _bindings(old)}


def _bindings(lines: Iterable[bytes]) -> set[tuple[bytes, bytes]]:
    """Each imported item as it is spelt, behind where it comes from."""
    found = set()
    for line in filter(is_import, lines):
        code = re.split(rb" (?:#|//)", line)[0]
        source = b"".join(re.findall(_SOURCE, code)).replace(b"'", b'"')
        items = re.split(rb"[,{}()=]", re.sub(_KEYWORDS, b"", re.sub(_SOURCE, b"", code)))
        found |= {(source, b" ".join(item.split())) for item in items if re.search(rb"[\w*]", item)}
    return found


def go_imports(code: bytes | None) -> set[str]:
    """The packages whose path starts with a host. Imports stand above a file's first declaration."""
    head = re.split(rb"(?m)^(?:func|type|var|const)\b", code or b"", maxsplit=1)[0]
    found = re.findall(rb'(?m)^[ \t]*+(?:import[ \t(]*+)?(?:[\w.]++[ \t]*+)?"([\w-]++\.[\w.~/-]{1,300}+)"', head)
    return {package.decode() for package in found}
