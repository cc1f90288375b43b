"""The vocabulary of the gates: trees, changes, policies and findings.

Every hook loads this module, so these are plain classes: importing dataclasses would add a third to a hook's time.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    T = TypeVar("T")

Entry = tuple[str, str]  # mode, object id
Deltas = dict[str, tuple[Entry | None, Entry | None]]  # path: old, new

FOLDER, LINK, SUBMODULE = "40000", "120000", "160000"
MAX_FILE_BYTES = 5_000_000


class GateError(Exception):
    """Nothing could be decided: exit 2."""

    exit_code = 2

    def __init__(self, message: str, help: str = "", path: str = "") -> None:
        super().__init__(message)
        self.message, self.help, self.path = message, help, path

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class Refusal(GateError):
    """A command understood the request and said no: exit 1."""

    exit_code = 1


class BadFile(GateError):
    """A file's content is at fault, not git or the machine."""

    tree: Tree | None = None


def check_size(size: int, path: str) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFile(f"is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB", path=path)


def parse_file(path: str, data: bytes, parser: Callable[[bytes], T]) -> T:
    """Parsers see only bytes; this puts the file's name on their complaints."""
    try:
        return parser(data)
    except BadFile as error:
        error.path = path
        raise


class Tree:
    """A read-only set of files: a commit, the index or the work tree."""

    def __init__(self) -> None:
        self._derived: dict[object, Any] = {}

    def children(self, folder: str, prefix: str = "") -> dict[str, Entry]:
        raise NotImplementedError

    def blob(self, entry: Entry, path: str) -> bytes:
        raise NotImplementedError

    def files(self) -> dict[str, Entry]:
        raise NotImplementedError

    def remember(self, key: str, compute: Callable[[], T], lasting: bool) -> T:
        return compute()

    def derived(self, key: object, compute: Callable[[], T]) -> T:
        """Work something out once for this tree."""
        if key not in self._derived:
            self._derived[key] = compute()
        result: T = self._derived[key]
        return result

    def entry(self, path: str) -> Entry | None:
        raise NotImplementedError

    def read(self, path: str) -> bytes | None:
        entry = self.entry(path)
        return None if entry is None or entry[0] in (FOLDER, SUBMODULE) else self.blob(entry, path)

    def parsed(self, path: str, parser: Callable[[bytes], T], lasting: bool = False) -> T | None:
        """Parse a file once per content. A `lasting` result must be plain data, as it may be cached on disk."""
        entry = self.entry(path)
        if entry is None:
            return None
        try:
            if entry[0] in (FOLDER, LINK, SUBMODULE):
                raise BadFile("is a symbolic link or a folder, not a regular file")
            return self.remember(f"{parser.__name__}-{entry[1]}", lambda: parser(self.blob(entry, path)), lasting)
        except BadFile as fault:
            fault.path, fault.tree = path, self
            raise


class Change:
    """Two trees and the messages that explain the difference.

    A branch may land on a tree that has moved since `old`: that is `onto`, and `result` is what landing leaves.
    """

    def __init__(self, old: Tree, new: Tree, deltas: Deltas, messages: Sequence[str] = ()) -> None:
        self.old, self.new, self.deltas, self.messages = old, new, deltas, messages
        self.onto, self.result = old, new
        self.notes: list[str] = []
        self.faults: list[BadFile] = []
        self.exempted: set[tuple[str, str, str]] = set()  # findings that the revert rule dropped

    def added(self, prefix: str) -> list[str]:
        return [path for path, (old, _) in self.deltas.items() if old is None and path.startswith(prefix)]

    def tolerate(self, read: Callable[[], T]) -> T | None:
        """A bad file proves nothing and must not hide findings elsewhere: set its fault aside and go on."""
        try:
            return read()
        except BadFile as fault:
            self.faults.append(fault)
            return None

    def _side(self, tree: Tree, entry: Entry | None, path: str) -> bytes | None:
        """A user's file that is too large to parse reads as absent, and a note says so."""
        try:
            return None if entry is None or entry[0] in (FOLDER, SUBMODULE) else tree.blob(entry, path)
        except BadFile as fault:
            self.notes.append(f"{fault}; passed over")
            return None

    def new_side(self, path: str) -> bytes | None:
        return self._side(self.new, self.deltas[path][1], path)

    def sides(self, path: str) -> tuple[bytes | None, bytes | None]:
        return self._side(self.old, self.deltas[path][0], path), self.new_side(path)


class Policy:
    """A validated gates.yaml, with defaults for what it leaves out."""

    def __init__(self, data: dict[str, Any] | None = None) -> None:
        self.exists = data is not None
        data = data or {}
        plan, decisions, acceptance = (data.get(key, {}) for key in ("plan", "decisions", "acceptance"))
        self.plan_required: bool = plan.get("required", False)
        self.free: list[str] = plan.get("free", [])
        self.decision_dirs: list[str] = decisions.get("dirs", [".harness/archive"])
        self.decision_paths: list[str] = decisions.get("paths", [])
        self.acceptance_file: str = acceptance.get("file", "ACCEPTANCE.md")
        self.require_receipt: bool = acceptance.get("require_receipt", False)
        self.relayed: list[str] = data.get("relayed", ["approval"])
        self.signed: list[str] = data.get("signed", [])
        self.disable: list[str] = data.get("disable", [])
        self.since: str | None = data.get("audit", {}).get("since")
        self.free_rules: list[tuple[str, bool]] = data.get("free_rules", [])
        self.decision_rules: list[tuple[str, bool]] = data.get("decision_rules", [])

    def asks_to_sign(self, kind: str) -> bool:
        """Any entry implies waivers, or an unsigned waiver would lift what the signatures guard."""
        return kind in self.signed or (kind == "waiver" and bool(self.signed))


class Finding:
    """One thing a rule objects to. A waiver names it by rule, path and subject."""

    def __init__(
        self,
        rule: str,
        headline: str,
        path: str = "",
        detail: str = "",
        help: str = "",
        subject: str = "",
        cured: Callable[[Later], bool] | None = None,
    ) -> None:
        self.rule, self.headline, self.path, self.detail = rule, headline, path, detail
        self.help, self.subject, self.cured = help, subject, cured
        self.severity = "error"
        self.commit: str | None = None
        self.waived = False

    @property
    def key(self) -> tuple[str, str, str]:
        return self.rule, self.path, self.subject

    @property
    def blocks(self) -> bool:
        return self.severity == "error" and not self.waived

    @property
    def fact(self) -> str:
        return ": ".join(filter(None, (self.path, self.detail)))

    @property
    def message(self) -> str:
        return f"{self.headline}: {self.fact}" if self.fact else self.headline


class Later:
    """A later point in history, where a finding may have been put right."""

    def __init__(self, tree: Tree, counts: Callable[[Any], bool], changed_since: Callable[[Tree], Deltas]) -> None:
        self.tree, self.counts, self.changed_since = tree, counts, changed_since
