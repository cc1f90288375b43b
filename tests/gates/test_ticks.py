from support import evidence

ROWS = "- [ ] Local\n  - Verify: `true`\n\n- [deployed] One\n\n- [x] [deployed] Two\n"


def ticked(project, old, new):
    return project.try_commit({"ACCEPTANCE.md": project.read("ACCEPTANCE.md").replace(old, new)})


def test_by_default_only_deployed_ticks_are_judged_and_smoke_may_make_them(project):
    project.configure(rows=ROWS)
    assert ticked(project, "[ ] Local", "[x] Local").rules == []
    assert ticked(project, "- [deployed] One", "- [x] [deployed] One").rules == ["acceptance/unproved"]
    project.set_phase("smoke")
    assert project.try_commit().rules == []
    assert project.gates("audit", "HEAD").rules == []


def test_unticking_passes_but_swapping_a_tick_does_not(project):
    project.configure(rows=ROWS)
    swapped = ROWS.replace("[x] [deployed] Two", "[ ] [deployed] Two").replace(
        "- [deployed] One", "- [X] One [deployed]"
    )
    assert project.try_commit({"ACCEPTANCE.md": swapped}).rules == ["acceptance/unproved"]
    assert project.try_commit({"ACCEPTANCE.md": ROWS.replace("[x]", "[ ]")}).rules == []


def test_a_legend_is_not_a_ticked_row(strict):
    strict.configure(rows=ROWS)
    legend = "- `- [x] [deployed] X` is a checked row\n- `[deployed]` marks a live one\n\n"
    assert strict.try_commit({"ACCEPTANCE.md": legend + ROWS}).rules == []


def test_with_receipts_required_the_receipt_must_come_in_the_same_change(strict):
    strict.configure(rows=ROWS)
    assert ticked(strict, "[ ] Local", "[x] Local").rules == ["acceptance/unproved"]
    strict.must("verify")
    assert strict.try_commit().rules == []
    assert ticked(strict, "[x] Local", "[ ] Local").rules == []
    assert ticked(strict, "[ ] Local", "[x] Local").rules == ["acceptance/unproved"]


def test_a_receipt_proves_only_the_rows_that_it_passes(strict):
    strict.configure(rows=ROWS)
    strict.gates("smoke", "--evidence", "-", stdin=evidence(("One", "fail", "It is down"), ("Two", "pass", "Seen")))
    strict.set_phase("smoke")
    assert ticked(strict, "- [deployed] One", "- [x] [deployed] One").rules == ["acceptance/unproved"]


def test_a_new_row_cannot_be_born_ticked(strict):
    strict.configure(rows=ROWS)
    assert strict.try_commit({"ACCEPTANCE.md": ROWS + "\n- [x] [deployed] Two\n"}).rules == ["acceptance/unproved"]
