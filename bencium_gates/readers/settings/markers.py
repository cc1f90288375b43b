"""Which tests of a Python file have a marker."""

import re

from bencium_gates.readers import syntax


def names_in(text: str) -> set[str]:
    return set(re.findall(r"def (test\w*+)", text))


def marked_names(path: str, text: str, marker: str) -> set[str] | None:
    """None if the marker may reach tests elsewhere. `item.keywords` also holds names, so those count as markers."""
    word = re.sub(r"\\\{.*\\\}", r"\\w*", re.escape(marker))  # "needs_{module}"
    if re.search(rf"(?:^|/){word}(?:/|$)", path):
        return names_in(text)
    use = re.compile(rf"""(?:mark\.|mark, ["']|add_marker\(["']|def (?=test)|class ){word}\b""")
    if not use.search(text):
        return set()
    marked, uses = set(), len(use.findall(text))
    for definition in syntax.descendants(syntax.parse(text, "python"), "decorated_definition"):
        if count := len(use.findall("\n".join(map(syntax.text, syntax.children(definition)[:-1])))):
            marked |= names_in(syntax.text(definition)) or names_in(text)
            uses -= count
    return (names_in(text) if uses else marked) or None
