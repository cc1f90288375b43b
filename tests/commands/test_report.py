import json
import os
import shutil

import pytest
from support import ONE_TEST, evidence, need

MARKUP = "<img src=x onerror=\"document.title='run'\"> \x1b[2J"


@pytest.fixture
def released(strict):
    rows = "- [ ] It works\n  - Verify: `true`\n\n- [ ] <script>alert(1)</script> shows\n"
    strict.configure(rows=rows, deploy={"cmd": "true"}, rollback={"cmd": "true"})
    strict.approve("prices", ["src/", "tests/"])
    strict.must("decide", "Keep cents", "--why", "Floats drift")
    strict.stage({"src/app.py": "x = 2\n", "tests/test_app.py": ONE_TEST})
    strict.must("waive", MARKUP, "--by", "Lead")
    strict.commit({}, MARKUP)
    strict.must("done", "--commit")
    strict.must(
        "verify", "--commit", "--evidence", "-", stdin=evidence(("<script>alert(1)</script> shows", "pass", MARKUP))
    )
    strict.must("deploy", "--commit")
    strict.sneak({"lib/unplanned.py": "x\n"})
    return strict


def test_a_release_has_its_whole_trail(released):
    report = released.clone("auditor").must("report", "--json").json
    [release] = report["timeline"]
    [plan] = release["plans"]
    assert (plan["title"], plan["by"], plan["relayed"], plan["done"]) == ("prices", "Reviewer", True, True)
    assert [decision["title"] for decision in release["decisions"]] == ["0001 — Keep cents"]
    assert [row["method"] for row in release["verify"]["rows"]] == ["run", "attested"]
    assert release["verify"]["level"] == "recorded" and len(release["commits"]) == 5
    assert release["waivers"][0]["findings"][0]["rule"] == "integrity/test-removed" and release["unrecorded"] == []
    assert [gap["rule"] for gap in report["unreleased"]["unrecorded"]] == ["plan/unapproved"]
    assert "\x1b" not in released.must("report").out


def test_a_reverted_record_still_shows(released):
    released.sneak(dict.fromkeys(released.receipts("waiver")))
    assert released.must("report", "--json").json["timeline"][0]["waivers"][0]["removed"] is True


def test_source_with_no_plan_is_listed_even_where_none_was_required(gated):
    gated.commit({"src/app.py": "x = 2\n"})
    assert "no plan: none was required: src/app.py" in gated.must("report").out


def test_what_was_live_on_a_day(gated):
    gated.configure(deploy={"cmd": "true"}, rollback={"cmd": "true"})
    need("faketime")
    commits = []
    for kind, day in (("deploy", "03-01"), ("deploy", "03-03"), ("rollback", "03-05")):
        if kind == "deploy":
            commits.append(gated.commit({"src/app.py": day}))
            gated.must("verify", "--commit")
        words = ["deploy"] if kind == "deploy" else ["rollback", "Down", "--yes"]
        assert gated.with_clock(f"@2026-{day} 12:00:00", *words).ok
    between = gated.must("report", "--json", "--since", "2026-03-02", "--until", "2026-03-03").json
    assert [row["commit"] for row in between["changes"]] == commits[1:] and len(between["timeline"]) == 1
    for day, live in (
        ("02-28", []),
        ("03-02", [0]),
        ("03-03", [0, 1]),
        ("03-04", [1]),
        ("03-05", [1, 0]),
        ("04-01", [0]),
    ):
        report = gated.must("report", "--json", "--date", f"2026-{day}").json
        assert [commits.index(state["commit"]) for state in report["live"]] == live


def test_a_shallow_clone_gives_no_report(released):
    assert released.clone("shallow", "--depth=1").gates("report").code == 2


@pytest.mark.tools
@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_in_a_browser(released, tmp_path, width):
    need("chromium")
    released.must("report", "--html", "../report.html")
    # The page forbids scripts, so a page of ours frames it and does the measuring.
    (tmp_path / "frame.html").write_text(
        f'<iframe src="report.html" width="{width}" onload="const page = this.contentDocument;'
        "page.querySelectorAll('details').forEach(part => part.open = true);"
        "document.body.textContent = '@@' + JSON.stringify({title: page.title, text: page.body.innerText,"
        "foreign: page.querySelectorAll('img, script, link, [src], [href]').length,"
        "overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth}) + '@@'\"></iframe>"
    )
    quiet = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    quiet += ["--disable-component-update", "--disable-sync", *["--no-sandbox"] * (os.geteuid() == 0)]
    options = ["--headless", f"--user-data-dir={tmp_path}/profile", "--allow-file-access-from-files", "--dump-dom"]
    dom = released.run(shutil.which("chromium"), *quiet, *options, (tmp_path / "frame.html").as_uri()).out
    page = json.loads(dom.split("@@")[1].replace("&lt;", "<").replace("&gt;", ">"))
    assert (page["title"], page["foreign"], page["overflow"]) == ("project: release trail", 0, 0)
    assert page["text"].count("<img src=x") == 5 and "<script>alert(1)</script> shows" in page["text"]


def test_the_page_replaces_only_an_earlier_report(gated):
    assert gated.gates("report", "--html", "README.md").code == 2 and gated.read("README.md") == "# Shop\n"
    assert gated.gates("report", "--html", "trail.html").ok and gated.gates("report", "--html", "trail.html").ok
