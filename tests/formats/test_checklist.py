"""Whatever a person would take for a row or a command is judged, or is named as a fault."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.formats.acceptance import parse_checklist

ROW = "- [ ] A\n"


def faults(text):
    return {number + 1: fault for number, fault in parse_checklist(text.encode()).faults.items()}


@pytest.mark.parametrize(
    "line",
    [
        *(f"- [{mark}] B" for mark in ("-", "/", "?", ">", "*", "✅", "✔️", "  ", "v", "\u0445", "done", "N/A")),
        *("[ ] B", "### [ ] B", "a. [ ] B", "1.2 [x] B", "- **[ ]** B", r"- \[ \] B", "- [ ](TEST) B", "- ☐ B"),
        *("- ❌ B", "| [ ] | B |", "| B | [x] |", "<li>[ ] B</li>", "<!-- new --> - [ ] B", "- > - [ ] B", "- [ ]"),
    ],
)
def test_a_row_in_another_form_is_named(line):
    assert list(faults(f"{ROW}\n{line}\n")) == [3]


@pytest.mark.parametrize(
    ("text", "row", "opener"),
    [
        ("```\ncode\n\n- [ ] B\n", 6, 3),
        ("<!-- later\n\n- [ ] B\n", 5, 3),
        ("```sh\ncode\n\n- [ ] B\n\n```sh\nmore\n```\n", 6, 3),
        ("```\ncode\n\n- [ ] B\n\n```\nmore\n```\n", 6, 10),
        ("<!-- later\n\n- [ ] B\n\n<!-- note -->\n", 5, 3),
    ],
)
def test_a_row_that_an_open_fence_or_comment_swallows_is_named(text, row, opener):
    [(line, fault)] = faults(f"{ROW}\n{text}").items()
    assert line == row and f"opens on line {opener} is never closed" in fault


@pytest.mark.parametrize(
    "below",
    [
        *("Verify: pytest -q", "Verify: ./check", "Verify: mytool --all", "Verify: `pytest` (slow)", "Verify: `a"),
        *("Verify: run `npm test`", r'Verify: `grep "\`a\`" b`', "Verify:\n    ```\n    pytest\n    ```"),
        *("Test: test_cards", "Test: `test_cards` passes", "Tests: `test_cards`", "Verification: `check`"),
        *("Verfiy: `check`", "Verify - `check`", "Verify `pytest`", "Run: `pytest`", "`pytest -q`", "[ ] Verify: `a`"),
        *('Verify: `page=/a, element=[id="b"]`', "Verify: `# later`", "Verify: `echo todo`", "Verify: `pytest &`"),
    ],
)
def test_a_command_that_would_not_run_is_named(below):
    assert list(faults(f"{ROW}  - {below}\n")) == [2]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] A. Verify: `pytest`",
        f"{ROW}\n  Verify: `pytest`",
        f"{ROW}  **Verify:** `pytest`",
        f"{ROW}  - Notes\n    - Verify: `pytest`",
        f"{ROW}- B has no box\n  - Test: `test_b`",
        f"{ROW}\nVerify: `pytest`",
    ],
)
def test_a_command_in_the_wrong_place_is_named(text):
    assert list(faults(text)) == [text.count("\n") + 1]


@pytest.mark.parametrize(
    "text",
    [
        *("- [P] note", "- [1] A source", "[1]: https://example.com", "- [x](url)", "[![x](a)](b)", "Use a[] here"),
        *("- `- [-] B` is not a row", "```\n- [-] B\n  - Verify: x -y\n```", "<!-- - [ ] B -->", "<!--\n- [ ] B -->"),
        *("````md\n```sh\nx\n```\n- [ ] B\n````", "```\nan open fence that hides no row", "  - ✅ Seen in May"),
        *("  - Verify: make sure that it opens", "  - Verify: go to the basket", "  - Test: click `Save` twice"),
        *("  - Verify: route=`/a`, selector=`#b`", "  - By hand: `npm start`", "  - Version: `2`", "  - `src/a/`"),
        *("  - Run `npm start`, then look", "  - Verify: `A=1 pytest`", '  - Verify: `A="$(pytest)"`'),
        *("- [ ] Smoke test: `/health` answers", "- [ ] B. Verify: `a`\n  - Verify: `a`"),
    ],
)
def test_what_is_no_row_and_no_command_is_left_alone(text):
    assert faults(f"Run: `make all`\n\n- Test: `pytest`\n\n# Rows\n\n{ROW}{text}\n") == {}


def test_rows_to_attest_that_share_a_text_have_names_of_their_own():
    text = "## Laptop\n- [ ] Opens\n- [ ] opens\n## Phone\n- Old\n  - [ ] Opens\n- [ ] Opens\n  - Verify: `true`\n"
    names = [row.name for row in parse_checklist(f"{text}- [deployed] Opens".encode()).rows]
    assert names == ["Laptop > Opens", "Laptop > opens (2)", "Old > Opens", "Opens", "Opens"]


def mostly(usual, *odd):
    return st.sampled_from([usual] * 2 * len(odd) + list(odd))


rows = st.tuples(
    mostly("", " ", "  ", "    ", "\t", "> ", "        ", "\xa0", "\u200b"),
    mostly("- ", "* ", "+   ", "1. ", "2) ", "-", "", "• ", "\u2013 ", "a) ", "## ", "- - ", "-\xa0"),
    mostly("[ ] ", "[x] ", "[X]", "[!] ", "[~] ", "[-] ", "[/] ", "[] ", "[ x] ", "[✓] ", "☐ ", "[deployed] "),
    st.just("row{}"),
)
commands = st.tuples(
    mostly("  ", "", " ", "    ", "\t", "         "),
    mostly("- ", "* ", "1. ", "", "-", "- [ ] "),
    mostly("Verify: ", "verify:", "**Verify:** ", "**Verify**: ", "Verify - ", "Verification: ", "Verify : "),
    mostly("`./check{}`", "``./check{}``", "./check{}", "`./check{}", "`./check{}` (slow)", "run `./check{}`"),
)
others = st.tuples(st.sampled_from(["", "", "", "# Part", "Some words.", "---", "<details>", "- A note", "  - A note"]))
openers = st.sampled_from([None] * 6 + ["```", "~~~sh", "<!-- later", "  ```"])


def test_each_row_and_command_is_judged_or_named_however_it_is_typed():
    reached = Counter()

    @settings(max_examples=1000)
    @given(st.lists(rows | commands | others, max_size=7), openers, st.integers(0, 7), st.sampled_from(["\n", "\r\n"]))
    def holds(parts, opener, at, end):
        lines = [ROW.strip(), *map("".join, parts)]
        lines[at:at] = [opener] if opener else []
        lines = [line.format(number) for number, line in enumerate(lines)]
        checklist = parse_checklist(end.join(lines).encode())
        run = {command for row in checklist.rows for command in row.verify}
        judged = {row.line for row in checklist.rows}
        for number, line in enumerate(lines):
            if "row" in line or "./check" in line:
                is_judged = number in judged if "row" in line else f"./check{number}" in run
                assert is_judged or number in checklist.faults, (number, lines)
                reached["row" in line, is_judged] += 1

    holds()
    assert len(reached) == 4 and min(reached.values()) > 50
