"""Seeded fuzzing of the parsers that we wrote."""

import json
import unicodedata
from collections import Counter
from datetime import datetime
from functools import partial
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

from bencium_gates.core.errors import BadFile
from bencium_gates.core.text import inert
from bencium_gates.formats import acceptance, attestations, changing_tests, decisions, memory, plans, state, tasks
from bencium_gates.formats.config import parse_config
from bencium_gates.formats.text import tidy, without_boxes
from bencium_gates.hosts import read_wiring
from bencium_gates.receipts import KINDS
from bencium_gates.receipts.verify import Verify
from bencium_gates.rules.policy import parse_policy

PIECES = [
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "  ",
    "\t",
    "- ",
    "* ",
    "1. ",
    "> ",
    "# ",
    "## ",
    "[ ] ",
    "[x] ",
    "[deployed] ",
    "`",
    "```",
]
PIECES += [
    "<!--",
    "-->",
    "---",
    "Verify: ",
    "Covers: ",
    "Status",
    "Files",
    "Now",
    "Test",
    "Session handoff",
    "a",
    "é",
    "!",
    "\\",
]
PIECES += [
    ": ",
    "{",
    "}",
    "[",
    "]",
    ",",
    '"',
    "&a ",
    "*a",
    "<<",
    "plan",
    "free",
    "verify",
    "cmd",
    "jobs",
    "on",
    "repos",
    "hooks",
]
PIECES += ["steps", "needs", "items", "phase=", "=", "\ufeff", "\x85", "\u2028", "/", "**", "9" * 30]
near_misses = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode())
PARSERS = [
    acceptance.parse_checklist,
    decisions.parse_record,
    plans.parse_plan,
    tasks.parse_tasks,
    memory.demoted,
    state.parse_state,
    Verify.parse,
    parse_config,
    parse_policy,
    partial(attestations.parse_attestations, kind="verify"),
    partial(read_wiring, ".github/workflows/a.yml"),
    partial(read_wiring, ".pre-commit-config.yaml"),
]


@pytest.mark.parametrize("parser", PARSERS)
@settings(max_examples=250)
@given(data=near_misses | st.binary(max_size=60))
def test_any_input_is_read_or_refused_with_a_cause(parser, data):
    try:
        assert parser(data) is not None
    except BadFile as refusal:
        assert refusal.message


def lines_of(*parts):
    """Each line is one choice from each part."""
    line = st.tuples(*map(st.sampled_from, parts)).map("".join)
    return st.lists(line, min_size=1, max_size=8).map(lambda lines: "".join(lines).encode())


checklists = lines_of(
    ["", "", "", "  ", "> ", "\t", "```\n", "<!-- x -->\n", "# Rows\n"],
    ["- ", "- ", "* ", "+  ", "1. ", "12) ", "- - ", ""],
    ["[ ] ", "[ ] ", "[x] ", "[X]  ", "[~] ", "[deployed] ", "[ ] [deployed] ", "[x] [Deployed] ", ""],
    ["pays", "rounds `[x]`", "é\u2028b", "Verify: `true`", "Covers: `src/**`", "[x](url)"],
    ["\n", "\n", "\r\n", "\n\n", "  \n  - Verify: `true`\n"],
)


def test_ticking_changes_only_boxes_and_never_the_digest():
    reached = Counter()

    @settings(max_examples=600)
    @given(checklists, st.booleans())
    def holds(data, tick):
        before = acceptance.parse_checklist(data)
        reached["examples"] += 1
        if before.stray_lines:
            return
        ticked = acceptance.with_ticks(data, {row.key: tick for row in before.rows})
        reached["changed"] += ticked != data
        assert without_boxes(ticked) == without_boxes(data)
        after = acceptance.parse_checklist(ticked).rows
        assert [(row.key, row.ticked) for row in after] == [(row.key, tick) for row in before.rows]

    holds()
    assert reached["changed"] > reached["examples"] / 5


STORED = sorted((ROOT / "tests/fixtures/format-1/.harness/receipts").glob("*/*.json"))
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    "",
    "x",
    "PASSED",
    "2026-13-45T00:00:00.000000Z",
    "0" * 64 + "\n",
    [],
    [[]],
    {},
    ["***"],
]
REMOVED = object()


def places(value):
    """Every container in a document, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


def test_a_receipt_with_any_field_changed_is_refused_or_usable():
    reached = Counter()

    @settings(max_examples=800)
    @given(st.sampled_from(STORED), st.integers(0, 10_000), st.sampled_from([*ODD_VALUES, REMOVED]))
    def holds(path, number, value):
        statement, kind = json.loads(path.read_text()), KINDS[path.parent.name]
        container, key = places(statement)[number % len(places(statement))]
        if value is REMOVED:
            del container[key]
        else:
            container[key] = value
        try:
            receipt = kind(None, "", kind.parse(json.dumps(statement).encode()))
        except BadFile as refusal:
            reached["refused"] += 1
            assert refusal.message.startswith("damaged receipt: ") and "JSON" not in refusal.message
            return
        reached["read"] += 1
        facts_type = get_args(next(base for cls in kind.__mro__ for base in cls.__orig_bases__ if get_args(base)))[0]
        assert facts_type.__required_keys__ <= receipt.facts.keys() and len(receipt.digest) == 64
        assert isinstance(receipt.by, str) and datetime.fromisoformat(receipt.time)

    holds()
    assert min(reached["read"], reached["refused"]) > 100


@given(
    st.sampled_from(["tests/test_a.py", "a b/ü.test.js", "app/[id]/x.test.ts"]),
    st.lists(st.text("ab `:>[]*-—é", min_size=1).map(tidy).filter(bool), max_size=3).map(" > ".join),
)
def test_a_printed_line_for_tests_that_change_lists_what_it_was_printed_for(path, test):
    line = changing_tests.entry_line(path, test).replace("<why>", "it costs more")
    [entry] = plans.parse_plan(f"# A\n\n## Tests that change\n\n{line}\n".encode()).changing_tests
    assert entry.problem() is None and changing_tests.lets_change([entry.test], path, [test] if test else [])
    assert not changing_tests.lets_change([entry.test], f"other/{path}", [test])
    assert changing_tests.lets_change([entry.test], path, [test, "another"]) == (not test)


words = st.lists(st.sampled_from(["pay", "Größe", "café", "支払い", "оплата", "2"]), min_size=1, max_size=4).map(
    " ".join
)


@given(st.lists(st.tuples(words, st.booleans()), min_size=1, max_size=5), st.data())
def test_a_checklist_reads_the_same_however_it_is_saved(rows, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    bullet, gap, end = pick("-", "*", "+"), pick(" ", "  ", "   "), pick("\n", "\r\n", "  \n", "\n\n")
    lines = (
        f"{bullet}{gap}[{pick('x', 'X') if tick else ' '}]{gap}{text.replace(' ', gap)}{end}" for text, tick in rows
    )
    saved = unicodedata.normalize(pick("NFC", "NFD"), pick("", "\ufeff") + "".join(lines))
    assert [(row.text, row.ticked) for row in acceptance.parse_checklist(saved.encode()).rows] == rows


@given(
    st.lists(st.sampled_from(["::", "##[", "#", " ", "\n", "\r", "\x1b", "\x9b", "\u202e", "\udcff", "a", ":"])).map(
        "".join
    )
)
def test_output_holds_no_control_character_and_no_workflow_command(text):
    lines = inert(text).split("\n")
    assert all(line.isprintable() and not line.lstrip().startswith("::") and "##[" not in line for line in lines)
