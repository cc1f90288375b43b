"""Plans: Markdown under .harness/plans/. An approval binds to a plan's text, ticks and line ends aside."""

from __future__ import annotations

import re

from bencium_gates.harness.paths import PLANS
from bencium_gates.harness.patterns import compile_patterns, verdict
from bencium_gates.harness.text import decode, has_placeholder, sha256, without_boxes
from bencium_gates.model import BadFile, Tree

REQUIRED_SECTIONS = ("Problem", "Files", "Approach", "Done when")
# Names that no project has. A pattern that matches a whole group of them names nothing in particular.
_PROBES = (("zq9/xw8/kv7.jy6",), ("kv7.jy6", "xw8.zq9"))


class Plan:
    def __init__(self, title: str, files: list[str], test: str | None, problems: list[str]) -> None:
        self.title, self.files, self.test, self.problems = title, files, test, problems


def plan_digest(data: bytes) -> str:
    return sha256(without_boxes(decode(data).rstrip("\n").encode()))


def read_plan_digest(tree: Tree, path: str) -> str | None:
    return tree.parsed(path, plan_digest, lasting=True)


def open_plans(tree: Tree) -> list[str]:
    return [f"{PLANS}/{name}" for name in sorted(tree.children(PLANS)) if name.endswith(".md") and name != "README.md"]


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
    return (
        [path[: choice.start()] + word.strip() + path[choice.end() :] for word in choice[1].split(",")]
        if choice
        else [path]
    )


def _matches_everything(pattern: str) -> bool:
    rules = compile_patterns([pattern])
    return not pattern.strip("./") or any(all(verdict(rules, path) for path in group) for group in _PROBES)


def parse_plan(data: bytes) -> Plan:
    from bencium_gates.harness.markdown import code_span, parse_markdown, split_box

    document = parse_markdown(data)
    problems = [] if document.title() else ["it has no `# Title`"]

    def written(name: str) -> list[str]:
        blocks = (text for section in document.under(name.lower()) for text in (*section.prose, *section.code))
        return [text for text in (split_box(block)[1].strip() for block in blocks) if not _is_blank(text)]

    problems += [f"## {name} is missing or unfilled" for name in REQUIRED_SECTIONS if not written(name)]
    bullets = (split_box(item.text)[1] for section in document.under("files") for item in section.items)
    files = [path for bullet in bullets if not _is_blank(bullet) for path in _patterns(bullet)]
    if written("Files") and not files:
        problems.append("## Files needs one path or pattern to a bullet")
    problems += [f"the pattern {pattern!r} matches everything" for pattern in files if _matches_everything(pattern)]
    blocks = written("Test")
    commands = [*filter(None, map(code_span, blocks)), *(c.strip() for s in document.under("test") for c in s.code)]
    if len(commands) > 1 or (not commands and any("`" in block for block in blocks)):
        problems.append("## Test needs one command, alone in a code span")
    return Plan(document.title(), files, commands[0] if commands else None, problems)


def _is_blank(text: str) -> bool:
    bare = text.strip("`*_.\u2026 ")
    return bare.upper() in ("TODO", "TBD") or not text.strip(". ") or (bare.startswith("{{") and has_placeholder(bare))


def read_plan(tree: Tree, path: str) -> Plan:
    plan = tree.parsed(path, parse_plan)
    if plan is None:
        raise BadFile("there is no such plan", path=path)
    return plan
