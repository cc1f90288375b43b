"""Reads a run of the old tests: which failed or did not run, and in which files."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from bencium_gates.actions.proof.old_side import OldSide
from bencium_gates.actions.proof.results import CheckResult
from bencium_gates.core.text import count
from bencium_gates.formats.junit import Reported, named
from bencium_gates.git.process import ask
from bencium_gates.readers.languages import may_hold_tests
from bencium_gates.readers.tests.outline import Case
from bencium_gates.rules.old_tests_fail import OldFailure

_MESSAGE_LINES = 6
_SEARCHES = 50  # of the whole old tree, for tests whose report names no file


class OldResults:
    def __init__(self, side: OldSide, suspects: Sequence[str], old: CheckResult) -> None:
        """`suspects` are the changed files that were put back."""
        self._side, self._suspects, self._old, self._searches = side, suspects, old, 0

    def failures(self) -> list[OldFailure]:
        """With a report, only tests count, so a coverage floor does not. Without one, the exit code does."""
        run, failed = self._old.run, [case for case in self._old.cases if case.status == "failed"]
        if self._old.cases and run.exit is not None:
            return [failure for case in failed for failure in self._of_case(case)]
        return self._of_files(self._old.reason, run.tail) if self._old.reason else []

    @cached_property
    def gaps(self) -> dict[str, list[Case]]:
        """For each file that loaded, the old tests that the report does not show as run."""
        ran, gaps = [case for case in self._old.cases if case.status != "skipped"], {}
        for path in self._suspects if self._old.cases else ():
            if not any(case.status == "failed" and _stands_for_a_file(case, path) for case in ran):
                gaps[path] = _not_among(self._side.old_tests(path), path, ran)
        return {path: tests for path, tests in gaps.items() if tests}

    def unchecked(self, present: CheckResult) -> Iterator[OldFailure]:
        """The gaps that the project does not have with its present tests too, as it would for another platform's."""
        passed = [case for case in present.cases if case.status == "passed"]
        for path, tests in self.gaps.items():
            excusable = _not_among(tests, path, passed)
            if missing := [test.qualified for test in tests if test not in excusable]:
                detail = f"{count(len(missing), 'old test')} did not run, such as {missing[0]}"
                yield OldFailure(path, self._side.content(path), tuple(missing), detail)

    def _of_case(self, case: Reported) -> list[OldFailure]:
        side, path, said = self._side, self._file_of(case), "\n".join(case.message.splitlines()[:_MESSAGE_LINES])
        if path is None:
            return self._of_files(f"{case.name} fails", case.message, said)
        if test := self._test_of(case, path):
            return [OldFailure(path, side.content(path), (test.qualified,), f"{test.qualified} fails", said)]
        if _stands_for_a_file(case, path):
            detail = f"it does not load, so {count(len(side.old_tests(path)), 'old test')} went unchecked"
            return [OldFailure(path, side.content(path), self._enough_to_name(path), detail, said)]
        name = case.name.partition("[")[0]
        return [OldFailure(path, side.content(path), (name,), f"{name} fails", said)]

    def _of_files(self, detail: str, output: str, said: str = "") -> list[OldFailure]:
        """Where no report says which file it was, the output may. Any that it leaves out are replayed next time."""
        side = self._side
        mentioned = [
            path for path in self._suspects if path.rpartition("/")[2] in output and path not in side.supporting()
        ]
        return [
            OldFailure(
                path, side.content(path), self._enough_to_name(path), f"check {self._old.check.name} ({detail})", said
            )
            for path in mentioned or self._suspects
        ]

    def _enough_to_name(self, path: str) -> tuple[str, ...]:
        """In a file that gave no result for each test. A changed helper may be behind any of them."""
        return () if set(self._side.supporting()) & set(self._suspects) else self._side.edited_tests(path)

    def _test_of(self, case: Reported, path: str) -> Case | None:
        fitting = [test for test in self._side.old_tests(path) if _reports([case], test)]
        place = set(re.findall(r"\w+", f"{case.classname} {case.suite} {case.name}"))
        return min(fitting, key=lambda test: len(set(re.findall(r"\w+", test.qualified)) - place), default=None)

    def _file_of(self, case: Reported) -> str | None:
        placed = (path for path in (*self._suspects, *self._old_files) if _is_placed_in(case, path))
        by_name = (path for path in self._suspects if self._test_of(case, path))
        return max(placed, key=len, default=None) or next(by_name, None) or self._search(case)

    @cached_property
    def _old_files(self) -> list[str]:
        return list(filter(may_hold_tests, self._side.change.old.files()))

    def _search(self, case: Reported) -> str | None:
        self._searches += 1
        if self._searches > _SEARCHES or not case.name:
            return None
        found = ask("grep", "-lzF", "-e", case.name.rpartition(" > ")[2], self._side.base, "--").split("\0")
        paths = (name.partition(":")[2] for name in found)
        return next((path for path in paths if may_hold_tests(path) and self._test_of(case, path)), None)


def _dotted(text: str) -> str:
    return "." + re.sub(r"[/\\:$ ]+", ".", text) + "."


def _is_placed_in(case: Reported, path: str) -> bool:
    """Runners name a test's file by its path, by its module, or by its class."""
    module = _dotted(path.rpartition("/java/")[2].rpartition(".")[0])
    return any(module in _dotted(place) for place in (case.file, case.classname)) or _stands_for_a_file(case, path)


def _stands_for_a_file(case: Reported, path: str) -> bool:
    return _dotted(case.name).endswith((_dotted(path), _dotted(path.rpartition(".")[0])))


def _not_among(tests: list[Case], path: str, cases: list[Reported]) -> list[Case]:
    """Of those that are not marked as skipped."""
    own = _of_file(path, cases)
    names = {case.name.partition("[")[0] for case in own}
    return [test for test in tests if not test.skips and test.name not in names and not _reports(own, test)]


def _reports(cases: list[Reported], test: Case) -> bool:
    """Jest's report has a nested test only under its whole name."""
    return bool(named(cases, test.name) or named(cases, test.qualified))


def _of_file(path: str, cases: list[Reported]) -> list[Reported]:
    """A namesake in another file stands in only if the report names no files."""
    own = [case for case in cases if _is_placed_in(case, path)]
    return own or [case for case in cases if not case.file and "." not in case.classname]
