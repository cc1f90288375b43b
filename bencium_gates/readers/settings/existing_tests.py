"""Where the tests from before a change are after it. Settings that leave out none of them lower no bar."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from bencium_gates.core.change import Change
from bencium_gates.core.errors import BadFile
from bencium_gates.core.tree import Tree
from bencium_gates.readers.languages import in_test_folder, is_named_as_test, is_test_file, may_hold_tests
from bencium_gates.readers.paths.names import CODE, is_test_case
from bencium_gates.readers.paths.settings import runner_configured_by
from bencium_gates.readers.settings.markers import marked_names, names_in
from bencium_gates.readers.settings.patterns import is_below
from bencium_gates.readers.settings.reading import read_settings
from bencium_gates.readers.settings.selection import Selection
from bencium_gates.readers.text import decode, folder_of

_OTHER_CODE = (*CODE, ".jsx", ".tsx", ".vue", ".svelte", ".coffee", ".groovy", ".scala", ".feature")
_DOCTESTED = (".py", ".txt", ".rst", ".md")
_DOCTEST = re.compile(r"""(?m)^[ \t]*+r?["']*+>>> """)
_PYTHON_TEST = re.compile(r"def test\w*+|class \w++\([^()\n]{0,200}Test")
_OTHER_TEST = re.compile(
    r"""(?<![\w.$])(?:it|test|describe|suite|specify)(?:\.\w++)*+[( ]\s*+["'`\[].{0,80}"""
    r"|@\w{0,20}Test\b\s*+.{0,80}|void test\w*+|extends \w{0,80}(?:Test|Spec)|Scenario.{0,80}"
)
_MANIFESTS = ("package.json", "pyproject.toml", "pom.xml", "build.gradle", "build.gradle.kts", "Cargo.toml")


class ExistingTests:
    """Listing a tree and reading its files is slow, so nothing is done until it is asked for."""

    def __init__(self, change: Change, commands: Iterable[str] = ()) -> None:
        self._change, self._commands = change, commands

    def any_file(self, is_wanted: Callable[[str, str], object]) -> bool:
        """Whether a file that held a test is wanted, by its path now and its path before, if that is known."""
        return any(is_wanted(now, before) and self._holds_test(now) for now, before in self._homes.items())

    def any_below(self, folder: str) -> bool:
        return self.any_file(lambda now, _: is_below(folder, now))

    def package_of(self, folder: str) -> str:
        trees = (self._change.old, self._change.new)
        while folder and not any(tree.has(f"{folder}/{name}") for name in _MANIFESTS for tree in trees):
            folder = folder_of(folder)
        return folder

    def any_meets(self, gate: str) -> bool:
        """Whether pytest is given this option, or an old test has this marker."""
        if gate.startswith("--"):
            return gate in self._arguments
        return any(self._marks_old_test(path, gate.removeprefix("not ")) for path in self._python_files)

    @cached_property
    def _homes(self) -> dict[str, str]:
        deltas = self._change.deltas
        deleted = [path for path, (_, new) in deltas.items() if new is None]
        homes = {path: path for path in self._change.old.files().keys() - deleted}
        if any(map(self._loses_a_test, filter(may_hold_tests, self._change.altered))):
            by_tail = {tail: path for path in deleted for tail in _tails(path)}
            for path in self._change.added(""):
                homes[path] = next(filter(None, map(by_tail.get, _tails(path))), "")
        return homes

    def _loses_a_test(self, path: str) -> bool:
        old, new = (set(_declarations(path, _text(tree, path))) for tree in (self._change.old, self._change.new))
        return bool(old - new) or (is_named_as_test(path) and not self._change.new.has(path))

    def _holds_test(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if is_test_case(name) or name.startswith("test_"):
            return True
        has_doctests = name.endswith(_DOCTESTED) and self._runs_doctests
        if not has_doctests and not name.endswith(_OTHER_CODE):
            return False
        text = _text(self._change.new, path)
        if has_doctests and _DOCTEST.search(text):
            return True
        return any(_declarations(path, text)) or any(sign in text for sign in self._other_signs(path))

    def _other_signs(self, path: str) -> list[str]:
        """pytest may be told of other names, and elsewhere a plain script of assertions can be a test."""
        if not path.endswith(".py"):
            return ["assert"] * in_test_folder(path)
        entries = [entry for it in self._pytest_settings for entry in it.inclusions.get("python_functions", [])]
        return [max(re.split(r"[*?]|\[.*\]", f"def {entry}"), key=len) for entry in entries]

    @cached_property
    def _pytest_settings(self) -> list[Selection]:
        paths = [path for path in self._new_files if runner_configured_by(path) == "pytest"]
        trees = (self._change.old, self._change.new)
        return [read_settings(path, _text(tree, path).encode()) for path in paths for tree in trees]

    @cached_property
    def _arguments(self) -> set[str]:
        given = {word for command in self._commands for word in command.split()}
        return given.union(*(selection.arguments for selection in self._pytest_settings))

    @cached_property
    def _runs_doctests(self) -> bool:
        return any(word.startswith("--doctest") for word in self._arguments)

    @cached_property
    def _new_files(self) -> list[str]:
        return list(self._change.new.files())

    @cached_property
    def _python_files(self) -> list[str]:
        return [path for path in self._new_files if path.endswith(".py") and is_test_file(path)]

    def _marks_old_test(self, path: str, marker: str) -> bool:
        marked = marked_names(path, _text(self._change.new, path), marker)
        if marked is None:
            return True
        return bool(marked) and (path not in self._change.deltas or not marked.isdisjoint(self._old_names))

    @cached_property
    def _old_names(self) -> set[str]:
        """Of the tests in changed files. One that is renamed may be any of the new ones."""
        paths = [path for path in self._change.deltas if path.endswith(".py") and is_test_file(path)]
        old, new = (
            names_in("\n".join(_text(tree, path) for path in paths)) for tree in (self._change.old, self._change.new)
        )
        return old | new if old - new else old


def _declarations(path: str, text: str) -> Iterator[str]:
    return (match[0] for match in (_PYTHON_TEST if path.endswith(".py") else _OTHER_TEST).finditer(text))


def _tails(path: str) -> list[str]:
    """Longest first. A file that was moved ends as it did before."""
    names = path.split("/")
    return ["/".join(names[start:]) for start in range(len(names))]


def _text(tree: Tree, path: str) -> str:
    try:
        return decode(tree.read(path))
    except BadFile:
        return "def test\ntest('"  # too large to read, so it may hold any
