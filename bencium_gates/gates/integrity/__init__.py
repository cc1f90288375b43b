"""integrity/*: a change must not lower the bar. Each rule is loaded only when a path concerns it."""

from __future__ import annotations

from bencium_gates.harness.config import read_config
from bencium_gates.harness.paths import CONFIG, POLICY, SIGNERS, is_receipt_file, may_call_us
from bencium_gates.model import Change, Finding, Policy
from bencium_gates.readers import languages
from bencium_gates.readers import paths as manifests

WAIVE = 'bencium-gates waive "<why>"'


def findings(change: Change, policy: Policy) -> list[Finding]:
    found: list[Finding] = []
    # Adding a file lowers no bar, unless it is a policy, test settings, or a test's new home.
    altered = [path for path, (old, _) in change.deltas.items() if old]
    if any(map(languages.may_hold_tests, altered)) or any(map(languages.is_test_settings, change.deltas)):
        from bencium_gates.gates.integrity import tests

        found += tests.findings(change)
    config = change.tolerate(lambda: read_config(change.old)) if altered else None
    commands = [check.cmd for check in config.checks] if config else []
    if config and any(p == CONFIG or any(manifests.may_be_executed(p, cmd) for cmd in commands) for p in altered):
        from bencium_gates.gates.integrity import checks

        found += checks.findings(change, config)
    if policy.acceptance_file in altered:
        from bencium_gates.gates.integrity import rows

        found += rows.findings(change, policy.acceptance_file)
    if any(map(may_call_us, altered)):
        from bencium_gates.gates.integrity import wiring

        found += wiring.findings(change)
    if POLICY in change.deltas or SIGNERS in change.deltas:
        from bencium_gates.gates.integrity import settings

        found += settings.findings(change, policy)
    if any(is_receipt_file(path) or path.rpartition("/")[0] in policy.decision_dirs for path in altered):
        from bencium_gates.gates.integrity import records

        found += records.findings(change, policy, altered)
    return found


def lowered(rule: str, headline: str, path: str, detail: str, subject: str, repair: str) -> Finding:
    way_out = f"{repair}\nor, if a person agrees that this is right, record that: {WAIVE}"
    return Finding(f"integrity/{rule}", headline, path, detail, way_out, subject)
