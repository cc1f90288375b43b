"""Seeded fuzzing of the parsers that we wrote."""

import unicodedata
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.core.errors import BadFile
from bencium_gates.core.text import inert
from bencium_gates.formats import acceptance, attestations, decisions, memory, plans, state, tasks
from bencium_gates.formats.config import parse_config
from bencium_gates.formats.text import without_boxes
from bencium_gates.hosts import read_wiring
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


@settings(max_examples=600)
@given(near_misses, st.booleans())
def test_ticking_changes_only_boxes_and_never_the_digest(data, tick):
    before = acceptance.parse_checklist(data)
    if before.stray_lines:
        return
    ticked = acceptance.with_ticks(data, {row.key: tick for row in before.rows})
    assert without_boxes(ticked) == without_boxes(data)
    after = acceptance.parse_checklist(ticked).rows
    assert [(row.key, row.ticked) for row in after] == [(row.key, tick) for row in before.rows]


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
