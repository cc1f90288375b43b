"""Plans: Markdown under .harness/plans/. An approval binds to a plan's text, ticks and line ends aside."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.core.errors import BadFile
from bencium_gates.core.tree import Tree
from bencium_gates.formats.changing_tests import HEADING, ChangingTest, parse_entries
from bencium_gates.formats.markdown import MAX_NESTING, Document, code_span, parse_markdown, split_box
from bencium_gates.formats.paths import HARNESS, PLANS
from bencium_gates.formats.patterns import compile_patterns, matches
from bencium_gates.formats.text import decode, has_placeholder, sha256, without_boxes

REQUIRED_SECTIONS = ("Problem", "Files", "Approach", "Done when")
# Names that no project has. A pattern that matches a whole group of them names nothing in particular.
_PROBES = (("zq9/xw8/kv7.jy6",), ("kv7.jy6", "xw8.zq9"))


class Plan(NamedTuple):
    title: str
    files: list[str]
    test: str | None
    changing_tests: list[ChangingTest]
    problems: list[str]  # why it cannot be approved


def plan_digest(data: bytes) -> str:
    return sha256(without_boxes(decode(data).rstrip("\n").encode()))


def read_plan_digest(tree: Tree, path: str) -> str | None:
    return tree.derived(path, lambda: tree.parsed(path, plan_digest, lasting=True), HARNESS)


def open_plans(tree: Tree) -> list[str]:
    names = tree.derived(PLANS, lambda: sorted(tree.names(PLANS)), HARNESS)
    return [f"{PLANS}/{name}" for name in names if name.endswith(".md") and name != "README.md"]


def plan_slug(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def _patterns(bullet: str) -> list[str]:
    """A bullet starts with its paths, in code spans or bare, perhaps after a label, and may go on with a remark."""
    bullet = re.sub(r"^\W*\w+[*_]*:[*_]*\s+(?=`)|^\*\*(?=`)", "", bullet)
    bullet = re.sub(r"^\[([^\]]+)\]\([^)]*\)", r"\1", bullet)
    spans = re.match(r"(?:`[^`]+`(?:\s*(?:,|and|&|\+)\s*)*)+", bullet)
    bare = re.split(r"\s[-\u2013\u2014(#]|:\s|\n", bullet, maxsplit=1)[0]
    paths = re.findall(r"`([^`]+)`", spans[0]) if spans else bare.split(", ")
    return [one.strip() for path in paths for one in _without_braces(path)]


def _without_braces(path: str) -> list[str]:
    """People write `src/{a,b}.py`, which gitignore patterns lack."""
    choice = re.search(r"\{([^{},]*(?:,[^{},]*)+)\}", path)
    if choice is None:
        return [path]
    return [path[: choice.start()] + word.strip() + path[choice.end() :] for word in choice[1].split(",")]


def _matches_everything(pattern: str) -> bool:
    compiled = compile_patterns([pattern])
    return not pattern.strip("./") or any(all(matches(compiled, path) for path in group) for group in _PROBES)


def parse_plan(data: bytes) -> Plan:
    document = parse_markdown(data)
    files = [path for bullet in _bullets(document, "Files") for path in _patterns(bullet)]
    fenced = [code.strip() for section in document.under("test") for code in section.code]
    commands = [*filter(None, map(code_span, _written(document, "Test"))), *fenced]
    problems = [*_gaps(document), *_file_problems(document, files), *_test_problems(document, commands)]
    changing = parse_entries(_bullets(document, HEADING, depth=0))
    problems += filter(None, (entry.problem() for entry in changing))
    return Plan(document.title(), files, next(iter(commands), None), changing, problems)


def _written(document: Document, heading: str) -> list[str]:
    blocks = (text for section in document.under(heading.lower()) for text in (*section.prose, *section.code))
    return [text for text in (split_box(block)[1].strip() for block in blocks) if not _is_blank(text)]


def _bullets(document: Document, heading: str, depth: int = MAX_NESTING) -> list[str]:
    items = (item for section in document.under(heading.lower()) for item in section.items if item.depth <= depth)
    bullets = (split_box(item.text)[1] for item in items)
    return [bullet for bullet in bullets if not _is_blank(bullet)]


def _gaps(document: Document) -> Iterator[str]:
    if not document.title():
        yield "it has no `# Title`"
    yield from (f"## {name} is missing or unfilled" for name in REQUIRED_SECTIONS if not _written(document, name))


def _file_problems(document: Document, files: list[str]) -> Iterator[str]:
    if _written(document, "Files") and not files:
        yield "## Files needs one path or pattern to a bullet"
    yield from (f"the pattern {pattern!r} matches everything" for pattern in files if _matches_everything(pattern))


def _test_problems(document: Document, commands: list[str]) -> Iterator[str]:
    if len(commands) > 1 or (not commands and "`" in "".join(_written(document, "Test"))):
        yield "## Test needs one command, alone in a code span"


def _is_blank(text: str) -> bool:
    bare = text.strip("`*_.\u2026 ")
    return bare.upper() in ("TODO", "TBD") or not text.strip(". ") or (bare.startswith("{{") and has_placeholder(bare))


def read_plan(tree: Tree, path: str) -> Plan:
    plan = tree.parsed(path, parse_plan)
    if plan is None:
        raise BadFile("there is no such plan", path=path)
    return plan
