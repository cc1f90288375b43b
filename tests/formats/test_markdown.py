from datetime import date

import pytest
from support import plan_text

from bencium_gates.core.policy import Policy
from bencium_gates.formats.acceptance import parse_checklist, with_ticks
from bencium_gates.formats.decisions import is_record, matching, next_id, parse_record
from bencium_gates.formats.plans import parse_plan
from bencium_gates.formats.text import without_boxes


def rows(text):
    checklist = parse_checklist(text.encode())
    assert checklist.stray_lines == []
    return [(row.text, row.ticked, row.deployed) for row in checklist.rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("* [X] A\n+ [ ] B\n\n1. [ ] C\n2) [x] D", [("A", True), ("B", False), ("C", False), ("D", True)]),
        ("-   [ ] A long\n    line\n    - [x] Nested", [("A long line", False), ("Nested", True)]),
        (
            "- [ ]* 2.2 Optional\n- [!] Blocked\n- [~] Half",
            [("2.2 Optional", False), ("Blocked", False), ("Half", False)],
        ),
        ("> - [ ] 支払い <!-- note -->", [("支払い", False)]),
        ("- [P] note\n- [link](url)\n- [x](url)\n- [deployed](url)\n- plain", []),
        ("```\n- [ ] A\n```\n<!--\n- [ ] B\n-->\n~~~\n- [ ] C\n~~~", []),
        ("- `- [x] [deployed] X` is a live row\n- Tag rows with `[deployed]`", []),
        ("- [x] (TEST) Uses `[deployed]`", [("(TEST) Uses `[deployed]`", True)]),
    ],
)
def test_local_rows(text, expected):
    assert rows(text) == [(*row, False) for row in expected]


def test_deployed_rows_and_their_ticks_keep_the_tag_and_the_digest():
    text = "- [deployed] A\r\n- [ ] [deployed] B\r\n- [x] [Deployed] C\r\n- [ ] D [deployed]\r\n"
    assert rows(text) == [("A", False, True), ("B", False, True), ("C", True, True), ("D", False, True)]
    ticked = with_ticks(text.encode(), {(name, True): name != "C" for name in "ABCD"})
    assert ticked == b"- [x] [deployed] A\r\n- [x] [deployed] B\r\n- [ ] [Deployed] C\r\n- [x] D [deployed]\r\n"
    assert without_boxes(ticked) == without_boxes(text.encode())


@pytest.mark.parametrize(
    ("child", "proofs"),
    [
        ("Verify: `a b`", ["Verify: a b"]),
        ("**VERIFY:**  `` echo `a` ``.", ["Verify: echo `a`"]),
        ("Verify: route=/a, selector=`#b`", []),
        ("Verify: `rm -rf a` should be refused", []),
        ("Verify: `a` or `b`", []),
        ("Try `make clean`", []),
        ("test: `a`, `b`", ["Test: a", "Test: b"]),
        ("Covers: web/**", ["Covers: web/**"]),
    ],
)
def test_only_a_lone_code_span_is_a_command(child, proofs):
    assert parse_checklist(f"- [ ] Runs `make`\n  - {child}\n".encode()).rows[0].proofs == proofs


@pytest.mark.parametrize(
    "text",
    [
        "-[ ] B",
        "- [] B",
        "\u200b- [ ] B",
        "- [x ] B",
        "- [\u00a0] B",
        "\nProse\n\n    - [ ] B",
        "\n<details>\n- [ ] B",
        "- Verify: `false`",
        "  Verify: `false`",
    ],
)
def test_what_was_meant_as_a_row_is_never_dropped_in_silence(text):
    assert parse_checklist(f"- [ ] A\n{text}".encode()).stray_lines == [text.count("\n") + 1]


@pytest.mark.parametrize(
    "form",
    [
        "# T\n\n## Status\n\n{}\n\n## Context\n\nSlow.",
        "---\nstatus: {}\n---\n# T\n\nSlow.",
        "# T\n\n- Status: {}\n- Date: 2020\n\nSlow.",
        "# T\n\nStatus: {} (see 4)\n\nSlow.",
        "# T\n\n**Status**: ✅ {}, 2020-01-01\n\nSlow.",
        "\ufeff# T\r\n\r\n**STATUS:** {}\r\n\r\nSlow.",
    ],
)
def test_status_in_every_form(form):
    accepted, rejected = (parse_record(form.format(word).encode()) for word in ("Accepted", "Rejected"))
    assert (accepted.title, accepted.accepted, accepted.has_reasons, rejected.accepted) == ("T", True, True, False)
    assert accepted.lines == rejected.lines
    assert not parse_record(form.format("Accepted").replace("Slow.", "{{why}}").encode()).has_reasons


def test_no_status_is_accepted_and_an_unfilled_template_is_not():
    assert parse_record(b"# T\n\nSlow.").accepted
    assert not parse_record(b"# T\n\nStatus: accepted | rejected\n").accepted


def test_record_names():
    policy = Policy(decision_dirs=["adr"])
    records = ["0008-slug.md", "ADR-148-slug.md", "ADR-002a-slug.md", "20201016-slug.md", "0009-template-engine.md"]
    others = ["README.md", "index.md", "template.md", "0000-template.md", "adr-template.md", "0001-a.png"]
    paths = [f"adr/{name}" for name in records + others if is_record(f"adr/{name}", policy)]
    assert paths == [f"adr/{name}" for name in records]
    assert [matching(cited, paths) for cited in ("8", "adr-148", "2A", "20201016-slug")] == [
        [path] for path in paths[:4]
    ]


def test_a_no_break_space_in_a_heading_is_a_space():
    text = plan_text("T", ["x"]) + "\n## Tests that change\n\n- `t.py`: it goes\n"
    typed = "\n".join(line.replace(" ", "\xa0") if line.startswith("#") else line for line in text.split("\n"))
    assert parse_plan(typed.encode()) == parse_plan(text.encode()) and parse_plan(text.encode()).changing_tests


def test_a_plans_files_may_carry_remarks():
    bullets = "- `a b.py` (new)\n- c.py - the parser\n* ./d/: all of it\n- [ ] e/**\n"
    plan = parse_plan(
        plan_text("T", ["x"], "pytest -q").replace("- `x`\n", bullets).replace("Done when", "DONE WHEN:").encode()
    )
    assert (plan.files, plan.test, plan.problems) == (["a b.py", "c.py", "./d/", "e/**"], "pytest -q", [])


@pytest.mark.parametrize(
    "bullet",
    [
        "`s/a.py`, `s/b.py`",
        "`s/a.py` and `s/b.py`: not `c`",
        "`s/{a,b}.py`",
        "**New:** `s/a.py`, `s/b.py`",
        "s/a.py, s/b.py",
        "[s/a.py](x)\n- s/b.py",
    ],
)
def test_a_bullet_may_name_several_files(bullet):
    assert parse_plan(plan_text("T", ["x"]).replace("`x`", bullet).encode()).files == ["s/a.py", "s/b.py"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("**Status**: Accepted\n\n## Status (today)\n\nRunning in two shops.", "accepted"),
        ("Status: draft\n\n## Status\n\nAccepted", "accepted"),
        ("## Status (2020)\n\nAgreed", "agreed"),
        ("- Status: Fully implemented", "implemented"),
        ("- Status: Akzeptiert", "akzeptiert"),
        ("- Status: ~~Accepted~~ Superseded by 4", "superseded"),
        ("- Status: Not yet accepted", "not"),
    ],
)
def test_status_as_people_word_it(text, status):
    found = parse_record(f"# T\n\n{text}\n".encode())
    assert (found.status, found.accepted) == (status, status not in ("superseded", "not"))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([], "0001"),
        (["0000-template.md", "2023-05-01-a.md"], "2030-02-03"),
        (["20201016-a.md"], "20300203"),
        (["0007-a.md", "0008-b.md", "2023-05-01-c.md"], "0009"),
        (["ADR-002a-a.md", "ADR-148-b.md", "README.md"], "ADR-149"),
    ],
)
def test_a_new_record_is_named_like_its_neighbours(names, expected):
    assert next_id(names, date(2030, 2, 3)) == expected


def test_a_dated_record_is_cited_by_its_day():
    assert matching("2023-05-01", ["a/2023-05-01-x.md", "a/2023-06-01-y.md"]) == ["a/2023-05-01-x.md"]
