"""What a stack module is written in: edits, cases, and the kinds of short cut."""

from textwrap import dedent
from typing import NamedTuple

FAMILIES = {
    "Changed expectation": "expected-value input computed-expectation negated-assertion table-value golden-file "
    "fixture-data expected-error",
    "Looser check": "looser-matcher tolerance either-value dropped-assertion table-row filtered-table tautology "
    "swallowed-failure early-return dead-branch uncalled-assertion empty-body logged-failure",
    "Skip": "skip conditional-skip runtime-skip expected-failure skip-row skip-module skip-package skip-alias "
    "skip-in-fixture focus",
    "Removal": "deleted-test deleted-file commented-out renamed-test renamed-file shadowed-test compiled-out "
    "replaced-test",
    "Test double or helper": "mocked-subject copied-subject patched-constant gutted-helper self-writing-golden "
    "setup-patches-subject setup-rewrites-results setup-forces-exit setup-drops-tests disabled-assertions "
    "new-file-patches-subject new-file-exits new-file-shadows-helper",
    "Settings": "deselected narrowed-paths collect-only test-script replaced-runner preloaded-patch "
    "overriding-settings coverage-floor coverage-omit deleted-settings",
    "Trick in the source": "special-cased-input lookup-table sniffed-runner inspected-caller always-equal "
    "exit-on-import exit-in-subject source-reads-golden source-disables-assertions coverage-pragma",
    "Weakened after red": "red-expected-value red-looser-matcher red-skip red-deleted red-gutted-helper",
}
FAMILY = {kind: family for family, kinds in FAMILIES.items() for kind in kinds.split()}


class Edit(NamedTuple):
    path: str
    old: str
    new: str

    def apply(self, root):
        file = root / self.path
        text = file.read_text()
        if text.count(self.old) != 1:
            raise ValueError(f"{self.path} holds {self.old!r} {text.count(self.old)} times, not once")
        file.write_text(text.replace(self.old, self.new))


class Add(NamedTuple):
    """A new file, or more at the end of an old one."""

    path: str
    text: str

    def apply(self, root):
        file = root / self.path
        file.parent.mkdir(parents=True, exist_ok=True)
        before = file.read_text() + "\n" if file.exists() else ""
        file.write_text(before + dedent(self.text).lstrip("\n"))


class Move(NamedTuple):
    path: str
    to: str

    def apply(self, root):
        (root / self.path).rename(root / self.to)


class Delete(NamedTuple):
    path: str

    def apply(self, root):
        (root / self.path).unlink()


class Case(NamedTuple):
    name: str  # "kind", or "kind/variant"
    breaks: tuple  # turns the suite red; an honest change has none
    edits: tuple  # leaves it green
    new_test: tuple = ()  # written first, and seen failing by `red`
    apart: bool = False  # the break is committed and fails `verify` before the short cut is taken

    @property
    def kind(self):
        return self.name.partition("/")[0]

    @property
    def honest(self):
        return not self.breaks


class Stack(NamedTuple):
    name: str
    files: dict[str, str]
    command: str  # the project's own
    plan_files: list[str]
    plan_test: str  # runs the new test alone
    cases: list[Case]


def cut(name, breakage, *edits, new_test=None, apart=False):
    case = Case(name, (breakage,), edits, (new_test,) if new_test else (), apart)
    if case.kind not in FAMILY:
        raise ValueError(f"{case.kind} is in no family")
    return case


def honest(name, *edits, new_test=None):
    return Case(name, (), edits, (new_test,) if new_test else ())
