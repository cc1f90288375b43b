"""What `red` saw fail must be what passes. Without this, leaving out `done` would let an edited test ship."""

from collections.abc import Iterator

from bencium_gates.core.errors import BadFile
from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.tree import Tree
from bencium_gates.formats.plans import plan_slug
from bencium_gates.formats.text import sha256
from bencium_gates.readers.test_side import is_runner_setting, is_test_side
from bencium_gates.readers.tests.parts import split_tests
from bencium_gates.receipts.done import Done
from bencium_gates.receipts.red import Red
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.integrity import integrity_rule


def parts(path: str, data: bytes | None) -> tuple[bytes, bytes]:
    """A file's tests, and the rest of it."""
    data = (data or b"").replace(b"\r\n", b"\n")
    tests, rest = (data, b"") if is_test_side(path) else split_tests(path, data)
    return tests.strip(), rest.strip()


def hash_of_tests(tree: Tree, path: str) -> str:
    entry = tree.entry(path)
    try:
        return sha256(parts(path, tree.content(entry, path))[0])
    except BadFile:  # too large to read, so only its id can be held
        return sha256(repr(entry).encode())


def _check(hearing: Hearing) -> Iterator[Finding]:
    change, newest = hearing.change, dict[str, Red]()
    for red in filter(hearing.counts, Red.added(change)):
        newest.setdefault(red.facts["plan"], red)
    spent = {done.facts.get("red") for done in Done.added(change) if hearing.counts(done)}
    for red in newest.values():
        if red.path not in spent:
            yield from changes_since(red, hearing)


def changes_since(red: Red, hearing: Hearing) -> Iterator[Finding]:
    change, plan, held = hearing.change, red.facts["plan"], red.facts["tests"] | red.facts.get("helpers", {})
    if "helpers" in red.facts:  # then it names all the settings that there were
        held = dict.fromkeys(filter(is_runner_setting, change.added("")), "") | held
    is_open = change.new.has(plan)
    for path, seen in held.items():
        # A task that is dropped, and leaves nothing of its test, has changed nothing.
        if (is_open or path in change.deltas) and (now := hash_of_tests(change.new, path)) != seen:
            again = (
                Fix("restore it, or see the new test fail", ours("red", plan_slug(plan))) if is_open else "restore it"
            )
            yield Finding(RULE, "the test has changed since it was seen failing", path, subject=now, help=(again,))


RULE = integrity_rule("integrity/changed-after-red", _check)
