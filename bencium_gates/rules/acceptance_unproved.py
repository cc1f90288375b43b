"""A tick needs evidence."""

from collections.abc import Iterator
from functools import partial

from bencium_gates.core.finding import Finding, Later, Occasion, Rule
from bencium_gates.core.fix import Fix, Help, ours
from bencium_gates.core.tree import Tree
from bencium_gates.formats.acceptance import Row
from bencium_gates.receipts.receipt import time_in_name
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.verify import Verify
from bencium_gates.rules.checklist import matched, rows_in
from bencium_gates.rules.hearing import Hearing


def _check(hearing: Hearing) -> Iterator[Finding]:
    change, path = hearing.change, hearing.policy.acceptance_file
    before, after = ([row for row in rows_in(tree, hearing) if row.ticked] for tree in (change.old, change.new))
    for row, was_ticked in matched(after, before):
        if not was_ticked and _needs_a_receipt(hearing, row) and not _is_proved(hearing, row):
            kind = _proof_of(row).kind
            headline = f"a row is ticked, and no {kind} receipt in this change passes it"
            fix = Fix("commit the row unticked, and let the evidence tick it", ours(kind, "--commit"))
            yield Finding(RULE, headline, path, row.text, row.text, (fix,), partial(_is_proved_later, hearing, row))


def _needs_a_receipt(hearing: Hearing, row: Row) -> bool:
    """Where the policy asks for none, a hook still guards [deployed] rows outside the smoke phase."""
    local = hearing.local
    return hearing.policy.require_receipt or (row.deployed and local is not None and local.phase != "smoke")


def _proof_of(row: Row) -> type[Verify]:
    return Smoke if row.deployed else Verify


def _is_proved(hearing: Hearing, row: Row) -> bool:
    return any(proof.row_verdict(row.text) and hearing.counts(proof) for proof in _proof_of(row).added(hearing.change))


def _is_proved_later(hearing: Hearing, row: Row, later: Later) -> bool:
    proofs = _proof_of(row).intact(later.tree)
    if any(same.ticked and same.key == row.key for same in rows_in(later.tree, hearing)):
        return _newest_word_passes(proofs, row, later, hearing.change.old)
    # Proved once and honestly unticked since, as a rollback does: that must not block the fix.
    fresh = (proof for proof in proofs if not hearing.change.old.has(proof.path))
    return any(proof.row_verdict(row.text) and later.counts(proof) for proof in fresh)


def _newest_word_passes(proofs: Iterator[Verify], row: Row, later: Later, before: Tree) -> bool:
    for proof in proofs:
        verdict = proof.row_verdict(row.text)
        if verdict is False:
            return False
        if verdict and later.counts(proof):
            return not row.deployed or _still_speaks(proof, later, before)
    return False


def _still_speaks(smoke: Verify, later: Later, before: Tree) -> bool:
    """The audit does not see the ledger's rollbacks, so only a smoke test that came after the tick can vouch for it."""
    if "environment" in smoke.facts:
        return not before.has(smoke.path)
    return all(time_in_name(path) <= time_in_name(smoke.path) for path in Rollback.paths(later.tree)[:1])


def _advise(finding: Finding, occasion: Occasion) -> Help:
    acknowledge = Fix("if the row does not hold, a person must acknowledge the tick", occasion.waive)
    return (*finding.help, acknowledge) if occasion.is_step else finding.help


RULE = Rule("acceptance/unproved", _check, _advise, revert="credible")
