"""Every cell of the auditor's table is true."""

import csv
import io

import pytest

LEAD = {"GIT_AUTHOR_NAME": "Lead", "GIT_AUTHOR_EMAIL": "lead@example.com"}


@pytest.fixture
def shop(strict):
    strict.configure(deploy={"cmd": "true"}, rollback={"cmd": "true"})
    ship(strict)
    return strict


def ship(project):
    project.must("verify", "--commit")
    project.must("deploy")


def edit(project, title, path="src/app.py", *options, who=None):
    project.stage({path: f"{title!r}\n"})
    words = " ".join(["bencium-gates approve --staged Fix", *options])
    assert project.run("script", "-qec", words, "/dev/null", stdin="y\n", env=who).ok
    project.commit({}, title)


def rows(project):
    return list(csv.DictReader(io.StringIO(project.must("report", "--csv").out)))


@pytest.mark.parametrize(
    ("options", "who", "independent"),
    [
        ((), LEAD, "yes"),
        ((), None, "no"),
        (("--by", "Lead"), None, "claimed"),
        ((), {"GIT_AUTHOR_NAME": "Dev Under Another Name"}, "no"),
    ],
)
def test_whether_someone_else_said_yes(shop, options, who, independent):
    edit(shop, "Fix", "src/app.py", *options, who=who)
    ship(shop)
    row = rows(shop)[0]
    assert (row["independent"], row["flags"]) == (independent, "" if independent == "yes" else "no independent yes")


def test_a_yes_to_a_part_is_not_a_yes_to_the_whole(shop):
    shop.git("switch", "--quiet", "--create", "work")
    edit(shop, "Typo", "src/other.py", who=LEAD)
    edit(shop, "Feature")
    shop.git("switch", "--quiet", "main")
    shop.git("merge", "--quiet", "--no-ff", "--no-edit", "work", env=LEAD)
    ship(shop)
    assert (rows(shop)[0]["author"], rows(shop)[0]["independent"]) == ("Dev", "no")


def test_what_never_went_out_has_no_row(shop):
    shop.git("switch", "--quiet", "--create", "hotfix")
    edit(shop, "Hotfix")
    ship(shop)
    shop.git("switch", "--quiet", "main")
    edit(shop, "Never shipped", "src/other.py")
    shop.git("merge", "--quiet", "--no-edit", "hotfix")
    assert (
        "Never shipped" not in [row["change"] for row in rows(shop)] and rows(shop)[0]["flags"] == "not in this history"
    )


def test_a_deploy_after_a_rollback_has_a_row_of_its_own(shop):
    edit(shop, "Fix", who=LEAD)
    ship(shop)
    shop.must("deploy")
    shop.must("rollback", "Down", "--yes")
    shop.resume()
    shop.must("deploy")
    assert [row["flags"] for row in rows(shop)[:3]] == ["", "rolled back", "rolled back"]


def test_history_before_the_adoption_is_one_row_and_cells_stay_text(shop):
    edit(shop, "=HYPERLINK(1)")
    ship(shop)
    shop.must("report", "--csv", "../trail.csv")
    assert rows(shop)[0]["change"] == "'=HYPERLINK(1)" and "up to the adoption" in rows(shop)[-1]["change"]
    assert (
        shop.read("../trail.csv").startswith('\ufeff"environment"')
        and shop.gates("report", "--csv", "README.md").code == 2
    )
