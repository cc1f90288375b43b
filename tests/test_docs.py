import re
import shutil

from support import ROOT, Project, code_blocks

from bencium_gates.cli.group import SECTIONS
from bencium_gates.core.policy import Policy
from bencium_gates.formats.config import as_config, parse_config
from bencium_gates.rules import RULES
from bencium_gates.rules.policy import parse_policy

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


def test_the_walkthrough_runs_as_written(tmp_path):
    (tmp_path / "shop").mkdir()
    project = Project(tmp_path / "shop")
    result = project.shell("set -e\n" + "".join(code_blocks("docs/walkthrough.md", "sh")))
    assert result.ok and result.labelled("error") == ["decision/missing"], result
    assert "deploy passed" in result.out and not (tmp_path / "live.py").exists()
    assert project.gates("deploy-gate").rules == ["deploy/rolled-back"] and project.gates("audit").rules == []


def test_the_documented_settings_are_valid_and_the_defaults_are_true():
    policy, config = code_blocks("docs/configuration.md", "yaml")
    assert Policy(**parse_policy(policy.encode())) == Policy(exists=True)
    assert as_config(parse_config(config.encode())).checks[0].timeout == 600


def test_every_rule_and_verb_is_documented():
    rules = {rule.id for rule in RULES.values()}
    assert len(rules) >= 19 and all(rule in (ROOT / "docs/rules.md").read_text() for rule in rules)
    manual = "".join(page.read_text() for page in PAGES)
    assert [
        verb for verbs in SECTIONS.values() for verb in verbs if not re.search(rf"(`|bencium-gates ){verb}\b", manual)
    ] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            assert not anchor or re.search(
                rf"(?im)^#+ {anchor.replace('-', '[ -]')}$", path.read_text().replace("/", "")
            ), (
                page,
                anchor,
            )


def test_the_rule_that_contributing_shows_works_with_one_module_and_one_line(gated, tmp_path):
    module, line, *_ = code_blocks("CONTRIBUTING.md", "python")
    copy = Project(shutil.copytree(ROOT / "bencium_gates", tmp_path / "copy/bencium_gates"))
    table = "OF_THE_CONTENT: Concerns = {\n"
    copy.write(
        {"rules/key_added.py": module, "rules/__init__.py": copy.read("rules/__init__.py").replace(table, table + line)}
    )
    gated.env["PYTHONPATH"] = str(copy.path.parent)
    assert gated.try_commit({"a.pem": "BEGIN PRIVATE KEY"}).rules == ["integrity/key-added"]
    gated.waive()
    gated.commit()
    assert gated.gates("audit").labelled("waived") == ["integrity/key-added"]
