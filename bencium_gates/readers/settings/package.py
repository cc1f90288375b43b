"""A package's __init__.py, which can skip every test below it."""

import re

from bencium_gates.readers import syntax
from bencium_gates.readers.settings.python import callee, name_of, running, spelt
from bencium_gates.readers.settings.selection import Selection

_WORTH_PARSING = re.compile(r"SkipTest|pytest|load_tests|__test__")
_SET_UP = ("setupmodule", "setuppackage", "setup")
_USUAL = ("test*.py", "test_*.py", "*.py")


def read(name: str, text: str, selection: Selection) -> None:
    if _WORTH_PARSING.search(text):
        root = syntax.parse(text, "python")
        read_skips(root, selection)
        for function in syntax.descendants(root, "function_definition"):
            if name_of(function) == "load_tests" and not _discovers_all(function):
                selection.switch_off_folder(f"the package chooses its tests: {spelt(function)}")


def read_skips(root: syntax.Node, selection: Selection) -> None:
    renamed = [syntax.tokens(alias) for alias in syntax.descendants(root, "aliased_import")]
    aliases = {words[-1] for words in renamed if words[0] in ("SkipTest", "skip")}
    for _, code in running(root, _sets_up_all):
        for node in syntax.descendants(code, "raise_statement", "call", "assignment"):
            if _skips(node, aliases):
                selection.switch_off_folder(f"the package is skipped by {spelt(node)}")


def _sets_up_all(function: syntax.Node) -> bool:
    return function.start_point[1] == 0 and name_of(function).lower().replace("_", "") in _SET_UP


def _skips(node: syntax.Node, aliases: set[str]) -> bool:
    if node.type == "call":
        return callee(node).removeprefix("pytest.") in {"skip", "xfail", "importorskip", *aliases}
    if node.type == "raise_statement":
        return not {"SkipTest", "Skipped", "skip", *aliases}.isdisjoint(syntax.tokens(node))
    target, value = syntax.text(syntax.field(node, "left")), syntax.text(syntax.field(node, "right"))
    return (target, value) == ("__test__", "False") or (target == "pytestmark" and bool(re.search("skip|xfail", value)))


def _discovers_all(function: syntax.Node) -> bool:
    """As in unittest's own recipe, which passes on the pattern that it was given."""
    words = syntax.tokens(function)
    is_narrowed = any(word.startswith('"') and word.endswith(".py") and word[1:] not in _USUAL for word in words)
    return "discover" in words and not is_narrowed and {"if", "for"}.isdisjoint(words)
