import json

import jsonschema
import pytest
from support import ROOT

from bencium_gates.core.errors import BadFile
from bencium_gates.core.policy import Policy
from bencium_gates.formats.config import as_config, parse_config
from bencium_gates.rules.policy import parse_policy


def config(text):
    return as_config(parse_config(text.encode()))


@pytest.mark.parametrize(
    ("written", "commands"),
    [
        ("[]", []),
        ("", []),
        ("pytest -q # fast", ["pytest -q"]),
        ("true", ["true"]),
        ("[off, 0010]", ["off", "0010"]),
        ('\n    - name: a\n      CMD: "b # c"  # d\n    - e', ["b # c", "e"]),
        ("{{test_cmd}}", []),
        ('[{name: a, cmd: "{{test_cmd}}"}]', []),
        ("docker ps --format '{{.ID}}'", ["docker ps --format '{{.ID}}'"]),
    ],
)
def test_checks_as_people_write_them(written, commands):
    assert [
        check.cmd for check in config(f"theirs: &a {{b: 1}}\nmore: {{<<: *a}}\nVerify:\n  cmd: {written}\n").checks
    ] == commands


def test_a_comment_after_a_quoted_value_switches_nothing_off():
    read = config('\ufeffdeploy:\r\n  cmd: "./ship"  # careful\r\n  url: "{{deploy_url}}"\r\n')
    production = read.environments["production"]
    assert (read.deploy, read.url, production.health_tries, production.health_interval) == ("./ship", None, 6, 10)


def test_a_policy_in_any_letter_case():
    policy = Policy(
        **parse_policy(f"Plan:\n  REQUIRED: Yes\nsigned: [Verify]\naudit:\n  since: {'0' * 39}7\n".encode())
    )
    assert (policy.plan_required, policy.signed, policy.since) == (True, ("verify",), "0" * 39 + "7")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("plan:\n  required: true\n  required: false", "line 3: the key 'required' is repeated"),
        ("plan: {}\nPlan: {}", "the key 'plan' is repeated"),
        ("plans:", "unknown key 'plans'"),
        ("plan:\n  required: maybe", "plan.required must be true or false, not 'maybe'"),
        ("plan:\n  free:\n    - !docs/**", "pattern in quotes"),
        ("disable: [integrity/policy-changed]", "other than integrity/policy-changed"),
        ("disable: [deploy/stale]", "deploy/"),
        ("audit:\n  since: main", "a full commit id"),
        ("acceptance:\n  file: ../elsewhere.md", "inside the repository"),
        ("decisions:\n  dirs: [/tmp]", "inside the repository"),
        ("decisions:\n  dirs: [.git/hooks]", "inside the repository"),
        ("version: 2", "a later bencium-gates"),
        ("- a", "must be a mapping"),
    ],
)
def test_a_bad_policy_names_its_cause(text, cause):
    with pytest.raises(BadFile, match=cause):
        parse_policy(text.encode())


def test_all_of_a_files_errors_are_told_at_once():
    with pytest.raises(BadFile) as refusal:
        parse_policy(b"plans: 1\nplan:\n  required: maybe\n  fre: []\nsigned: [verify, nothing]\n")
    causes = ("'plans'", "plan.required must be", "'plan.fre'", "signed[1] must be a receipt kind")
    assert len(refusal.value.message.splitlines()) == 5 and all(cause in refusal.value.message for cause in causes)


@pytest.mark.parametrize("path", sorted(ROOT.glob("bencium_gates/schemas/*.json")), ids=lambda path: path.name)
def test_the_schemas_suit_other_validators(path):
    schema = json.loads(path.read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    assert not jsonschema.Draft7Validator(schema).is_valid([])
