import json
import shutil

import pytest
from support import ONE_TEST, POLICY, STRICT, plan_text, ssh_key

SIGNERS = ".harness/allowed_signers"
UNSIGNED = ["deploy/unsigned"]


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    return {name: ssh_key(folder, name) for name in ("lead", "ci", "stranger")}


def with_options(line, options):
    return line.replace(" ", f" {options} ", 1)


@pytest.fixture
def signed(strict, keys):
    strict.configure(checks=["test ! -e .git/broken"], deploy={"cmd": "true"}, rollback={"cmd": "true"})
    signers = keys["lead"][1] + with_options(keys["ci"][1], 'namespaces="bencium-gates-verify"')
    strict.stage({POLICY: STRICT + "signed: [verify, approval]\n", SIGNERS: "\ufeff" + signers.replace("\n", "\r\n")})
    strict.waive()
    strict.commit()
    return strict


def test_only_a_trusted_signature_opens_the_gate(signed, keys):
    for options in ([], ["--key", keys["stranger"][0]]):
        signed.must("verify", "--commit", *options)
        assert signed.gates("deploy-gate").rules == UNSIGNED
    signed.must("verify", "--commit", "--key", keys["ci"][0])
    assert "passed (signed by ci@example.com)" in signed.must("deploy-gate").out
    assert signed.gates("audit").rules == []


def test_gits_signing_key_is_the_default(signed, keys):
    signed.git("config", "gpg.format", "ssh")
    signed.git("config", "user.signingKey", keys["lead"][0])
    assert "(signed by lead@example.com)" in signed.must("verify", "--commit").out


def test_a_formatter_does_no_harm_but_an_edit_does(signed, keys):
    signed.must("verify", "--commit", "--key", keys["ci"][0])
    [path] = signed.receipts("verify")
    signed.commit({path: json.dumps(json.loads(signed.read(path)))})
    assert signed.gates("deploy-gate").rules == []
    signed.rewrite_receipt(path, by="Someone else")
    signed.sneak()
    assert signed.gates("deploy-gate").rules == UNSIGNED


def test_a_failed_verify_counts_signed_or_not(signed, keys):
    signed.must("verify", "--commit", "--key", keys["ci"][0])
    signed.write({".git/broken": ""})
    signed.gates("verify", "--commit", "--key", "/no/such/key")
    assert signed.gates("deploy-gate").rules == ["deploy/failed"]


def test_a_key_for_another_kind_is_refused(signed, keys):
    signed.write({".harness/plans/a.md": plan_text("a", ["src/"])})
    refused = signed.gates("approve", "--by", "CI", "--key", keys["ci"][0])
    assert refused.code == 2 and "not allowed for approval" in refused.err and signed.receipts("approval") == []
    signed.must("approve", "--by", "Lead", "--key", keys["lead"][0])
    assert signed.try_commit({"src/app.py": "x = 2\n"}).rules == []


def test_a_key_that_the_same_change_adds_is_refused(signed, keys):
    start, key = signed.head, ("--key", keys["stranger"][0])
    signed.sneak({SIGNERS: keys["stranger"][1], ".harness/plans/a.md": plan_text("a", ["src/"])})
    signed.must("approve", "--by", "Me", *key)
    assert "would not count" in signed.gates("waive", "Mine", "--by", "Me", "--for", "HEAD", *key).err
    signed.git("config", "bencium.allowedSigners", SIGNERS)
    signed.waive("--for", "HEAD", *key)
    signed.git("config", "--unset", "bencium.allowedSigners")
    signed.commit({"src/app.py": "x = 2\n"})
    assert signed.gates("audit").rules == ["integrity/policy-changed"]
    assert signed.gates("audit", f"{start}...HEAD").rules == ["integrity/policy-changed", "plan/unapproved"]


def test_any_signed_kind_implies_waivers(signed, keys):
    signed.stage({"tests/test_app.py": ONE_TEST})
    assert signed.gates("waive", "Obsolete", "--by", "Lead").code == 2
    signed.waive("--key", keys["lead"][0])
    assert signed.try_commit().rules == []


def test_signers_from_outside_replace_the_repositorys_own(signed, keys, tmp_path):
    signed.must("verify", "--commit", "--key", keys["ci"][0])
    for content, code in ((keys["ci"][1], 0), (keys["lead"][1], 1), ("# nobody\n", 2)):
        (tmp_path / "signers").write_text(content)
        assert signed.gates("deploy-gate", "--allowed-signers", "../signers").code == code


def test_naming_signers_asks_for_a_signature_even_if_the_policy_does_not(gated, keys, tmp_path):
    gated.configure()
    gated.must("verify", "--commit")
    (tmp_path / "signers").write_text(keys["ci"][1])
    assert gated.gates("deploy-gate", "--allowed-signers", "../signers").rules == UNSIGNED


def test_a_key_is_judged_at_the_time_of_the_commit(signed, keys, tmp_path):
    (tmp_path / "signers").write_text(with_options(keys["ci"][1], 'valid-before="20200101"'))
    signed.must("verify", "--commit", "--key", keys["ci"][0])
    assert signed.gates("deploy-gate", "--allowed-signers", "../signers").rules == UNSIGNED
    signed.git("commit", "--amend", "--no-edit", env={"GIT_COMMITTER_DATE": "2019-06-01T00:00:00Z"})
    assert signed.gates("deploy-gate", "--allowed-signers", "../signers").rules == []


def test_signed_waits_for_a_key(project):
    project.configure()
    project.commit({POLICY: "signed: [verify]\n"})
    project.must("verify", "--commit")
    assert "passed (recorded)" in project.must("deploy-gate").out
    assert "unsigned receipts count" in project.gates("doctor").out


def test_gits_signing_program_and_key_command_are_used(signed, keys):
    """As with a password manager, only the program can reach the private key."""
    script = f'#!/bin/sh\nfor last; do :; done\nexec ssh-keygen -Y sign -n "$4" -f {keys["lead"][0]} "$last"\n'
    signed.write({".git/signer": script})
    (signed.path / ".git/signer").chmod(0o755)
    signed.git("config", "gpg.format", "ssh")
    signed.git("config", "gpg.ssh.program", str(signed.path / ".git/signer"))
    signed.git("config", "gpg.ssh.defaultKeyCommand", f"cat '{keys['lead'][0]}.pub'")
    assert "(signed by lead@example.com)" in signed.must("verify", "--commit").out


def test_a_passphrase_is_asked_for_at_the_terminal_even_on_a_desktop(signed, keys, tmp_path, monkeypatch):
    key = shutil.copy(keys["lead"][0], tmp_path / "locked")
    assert signed.run("ssh-keygen", "-q", "-p", "-P", "", "-N", "open sesame", "-f", key).ok
    monkeypatch.setenv("DISPLAY", "none")
    monkeypatch.setenv("SSH_ASKPASS", "false")
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    assert signed.converse(["verify", "--commit", "--key", str(key)], ("passphrase", "open sesame")) == 0
    assert "signed by lead@example.com" in signed.must("deploy-gate").out


def test_what_a_signing_program_says_reaches_the_terminal_while_it_waits(signed, keys):
    signed.write({".git/signer": '#!/bin/sh\necho "Touch the key" >&2\nread touched\nexec ssh-keygen "$@"\n'})
    (signed.path / ".git/signer").chmod(0o755)
    signed.git("config", "gpg.ssh.program", str(signed.path / ".git/signer"))
    assert signed.converse(["verify", "--commit", "--key", keys["lead"][0]], ("Touch the key", "")) == 0
    assert "signed by lead@example.com" in signed.must("deploy-gate").out
