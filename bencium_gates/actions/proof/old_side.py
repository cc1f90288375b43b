"""The test side as it was at an earlier commit, and what it takes to put it back."""

import os
import re
from collections.abc import Collection
from functools import cached_property
from itertools import filterfalse

from bencium_gates.actions.proof.moved_settings import packages_as_they_were
from bencium_gates.core.tree import LINK, SUBMODULE, Tree
from bencium_gates.formats.text import sha256
from bencium_gates.git.process import git, literal
from bencium_gates.git.repository import Repository
from bencium_gates.git.swap import StandIn
from bencium_gates.readers.imports import is_import, rebound
from bencium_gates.readers.inline_tests import with_tests_of
from bencium_gates.readers.languages import language_of, may_hold_tests
from bencium_gates.readers.test_side import (
    holds_tests,
    is_helper,
    is_runner_setting,
    is_test_side,
    may_reach_other_tests,
)
from bencium_gates.readers.tests.outline import Case
from bencium_gates.readers.tests.reading import read_outline
from bencium_gates.rules.changed_after_red import parts

_DIFF_LINES = 40


class OldSide:
    def __init__(self, repo: Repository, base: str, head: str) -> None:
        self._repo, self.base, self._head = repo, base, head
        self.change = change = repo.change(base, head)
        files = {path for path, sides in change.deltas.items() if all(side[0] != SUBMODULE for side in sides if side)}
        self._whole = sorted(filter(is_test_side, files))
        self._inline = self._inline_tests(sorted(filter(may_hold_tests, files.difference(self._whole))))
        # What could make an old test pass that would have failed. New tests, and data for them, cannot.
        self.changed = [*filter(self._matters, self._whole), *(path for path, was in self._inline.items() if was)]

    def _matters(self, path: str) -> bool:
        if self.change.old.has(path):
            return True
        data = self.change.sides(path)[1] or b""
        if path in self.change.oversized:
            return is_helper(path) or holds_tests(path)
        return bool(data.strip()) and (is_helper(path) or (holds_tests(path) and may_reach_other_tests(data)))

    def _inline_tests(self, paths: list[str]) -> dict[str, bytes]:
        """The source files whose own tests differ, each with its old content if that had tests."""
        found, origins = {}, self._renames(paths)
        for path in filter(self.change.new.has, paths):
            old, new = self.change.sides(origins.get(path, path))[0], self.change.sides(path)[1]
            if (old_tests := parts(path, old)[0]) != parts(path, new)[0]:
                found[path] = old if old and old_tests else b""
        return found

    def _renames(self, paths: list[str]) -> dict[str, str]:
        if all(map(self.change.new.has, paths)):
            return {}
        options = ("-r", "-z", "--name-status", "--find-renames=30%", "--diff-filter=R")
        fields = git("diff-tree", *options, self.base, self._head, "--", *literal(*paths)).split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=False))

    def stand_ins(self, kept: Collection[str]) -> dict[str, StandIn | None]:
        """For all but the `kept` files. Those may need what was added beside them, so that then stays too."""

        def goes_back(path: str) -> bool:
            is_needed = kept and not (self.change.old.has(path) or holds_tests(path) or is_runner_setting(path))
            return path not in kept and not is_needed

        found = {path: self._as_it_was(path) for path in filter(goes_back, self._whole)}
        found |= {path: self._made_of(data) for path, data in packages_as_they_were(self.change, list(found))}
        return found | {path: self._with_old_tests(path) for path in self._inline if path not in kept}

    def _as_it_was(self, path: str) -> StandIn | None:
        entry = self.change.deltas[path][0]
        if entry is None:
            return None
        how = ("blob",) if entry[0] == LINK else ("--filters", f"--path={path}")  # as a checkout would write it
        return StandIn(entry[0], os.fsencode(git("cat-file", *how, entry[1])), entry[1])

    def _with_old_tests(self, path: str) -> StandIn:
        return self._made_of(with_tests_of(path, self._inline[path], self.change.sides(path)[1] or b""))

    def _made_of(self, data: bytes) -> StandIn:
        return StandIn("100644", data, self._repo.objects.blob_id(data))

    def content(self, path: str) -> str:
        """What a yes to this file is bound to: its new tests, and whatever changed that tests use."""
        own = (
            parts(path, self.change.sides(path)[1])[0]
            if path in self._inline
            else repr(self.change.new.entry(path)).encode()
        )
        return sha256(own + self._support)[:32]

    @cached_property
    def _support(self) -> bytes:
        return repr([(path, self.change.new.entry(path)) for path in self.supporting()]).encode()

    def supporting(self) -> list[str]:
        """The changed helpers, fixtures, golden files and settings, and new tests that reach beyond themselves."""
        others = (path for path in self.changed if path not in self._inline)
        return [path for path in others if not self.held_tests(path)]

    def held_tests(self, path: str) -> bool:
        """Mocha and Node take a test folder's files whatever they are called, so there the content tells."""
        is_told_by_content = language_of(path) == "javascript" and not is_runner_setting(path)
        return self.change.old.has(path) and (holds_tests(path) or (is_told_by_content and bool(self.old_tests(path))))

    def stands_alone(self, path: str) -> bool:
        """Whether a change to it can make no test in another file pass."""
        return self.held_tests(path) and not may_reach_other_tests(self._content(self.change.new, path))

    def old_tests(self, path: str) -> list[Case]:
        old = self._inline.get(path) or self._content(self.change.old, path)
        return read_outline(path, old).cases if may_hold_tests(path) else []

    def edited_tests(self, path: str) -> tuple[str, ...]:
        """The old tests of a file that are gone or differ; none if the others may mean something else now too."""
        if not may_hold_tests(path):
            return ()
        old_text, new_text = self._tests_text(self.change.old, path), self._tests_text(self.change.new, path)
        old, new = read_outline(path, old_text).cases, read_outline(path, new_text).cases
        kept = {(case.qualified, case.text) for case in new}
        unedited = [case for case in old if (case.qualified, case.text) in kept]
        if new_text and _changes_meaning(unedited, _around(old, old_text), _around(new, new_text)):
            return ()
        return tuple(case.qualified for case in old if (case.qualified, case.text) not in kept)

    def _tests_text(self, tree: Tree, path: str) -> bytes:
        """Without the code that inline tests live beside."""
        return parts(path, self._content(tree, path))[0]

    def _content(self, tree: Tree, path: str) -> bytes:
        return self.change.tolerate(lambda: tree.content(tree.entry(path), path)) or b""

    def diff(self, path: str) -> str:
        """The file's own, or if it has none, that of what it may use."""
        paths = [path] if path in self.change.deltas else self.supporting()[:20]
        options = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--no-renames", "--unified=2")
        text = git("diff", *options, self.base, self._head, "--", *literal(*paths)) if paths else ""
        lines = [line[:200] for line in text.splitlines() if not line.startswith(("diff --git", "index "))]
        return "\n".join([*lines[:_DIFF_LINES], *(["..."] if lines[_DIFF_LINES:] else [])])


def _around(tests: list[Case], text: bytes) -> list[bytes]:
    """The lines of a file that are in no test, and that could change what one does."""
    for test in tests:
        text = text.replace(test.text, b"", 1)
    lines = (line.strip(b" \t;") for line in text.splitlines())
    return [line for line in lines if line and not line.startswith((b"#", b"//"))]


def _changes_meaning(unedited: list[Case], old: list[bytes], new: list[bytes]) -> bool:
    """Of the lines round the tests, only imports may differ, and only in names that nothing unedited uses."""
    old_code, new_code = (list(filterfalse(is_import, lines)) for lines in (old, new))
    used = set(re.findall(rb"\w+", b" ".join([*new_code, *(test.text for test in unedited)])))
    return old_code != new_code or (bool(unedited) and not rebound(old, new).isdisjoint({b"*", *used}))
