"""The version that a Python module declares."""

import re

from bencium_gates.readers.manifests.masks import is_exact_version
from bencium_gates.readers.paths.names import split

_VERSION_MODULES = ("version.py", "_version.py", "__version__.py", "__about__.py")
_ANYWHERE = "__version__"
_IN_VERSION_MODULES = "VERSION|version(?:_tuple|_info)?|__version(?:_tuple|_info)?__"
_ASSIGNMENT = r"""((?:(?:%s) *+(?:: *+[\w.\[\], ]++)?= *+)++)("[^"]*+"|'[^']*+'|\([^()]*+\))(\s*+(?:#.*)?)"""
_TUPLE = r"""\(\d++(?:, *+(?:\d++|(["'])(?:(?:a|b|rc|alpha|beta|final|dev|post)\d*+|g[\da-f]++(?:\.d\d++)?)\1))++\)"""


def is_version_bump(path: str, old: bytes, new: bytes) -> bool:
    """Lines are compared first, as bytes, so that an ordinary edit is never parsed."""
    before, after = (side.removeprefix(b"\xef\xbb\xbf").splitlines() for side in (old, new))
    if len(before) != len(after):
        return False
    names = _IN_VERSION_MODULES if split(path)[1] in _VERSION_MODULES else _ANYWHERE
    changed = [index for index, line in enumerate(before) if line != after[index]]
    if not changed or not all(_differ_in_version(before[index], after[index], names) for index in changed):
        return False
    return _are_statements(old, before, changed) and _are_statements(new, after, changed)


def _differ_in_version(old: bytes, new: bytes, names: str) -> bool:
    shape = _shape(old, names)
    return shape is not None and shape == _shape(new, names)


def _shape(line: bytes, names: str) -> tuple[str, str] | None:
    """What stands before and after the version, if this line assigns one."""
    match = re.fullmatch(_ASSIGNMENT % names, line.decode("latin-1"), re.ASCII)
    if match is None:
        return None
    target, value, rest = match.groups()
    is_literal = re.fullmatch(_TUPLE, value) if value.startswith("(") else is_exact_version(value[1:-1])
    return (target, rest) if is_literal else None


def _are_statements(source: bytes, lines: list[bytes], indexes: list[int]) -> bool:
    """Whether each line means in the module what it means alone. Inside a string or a call it does not."""
    import ast  # which an ordinary edit never needs
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            statements = {node.lineno - 1: node for node in reversed(ast.parse(source).body)}
            alone = {index: ast.dump(ast.parse(lines[index]).body[0]) for index in indexes}
        return all(index in statements and ast.dump(statements[index]) == alone[index] for index in indexes)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
