"""Rows with no command: attested by a file or at a prompt, or carried forward while what they cover is unchanged."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

import click

from bencium_gates.evidence.runner import Runner
from bencium_gates.evidence.trial import RowResult, Trial
from bencium_gates.harness.attestations import Attestation, Attestations, key_of
from bencium_gates.harness.digest import digest_of
from bencium_gates.harness.patterns import compile_patterns, verdict
from bencium_gates.harness.receipts import Receipt, intact, receipt_paths
from bencium_gates.model import Entry
from bencium_gates.output.terminal import printable, tell
from bencium_gates.workflow.consent import at_terminal
from bencium_gates.workflow.project import Project

_RECEIPTS_SEARCHED = 50


def bind_covers(trial: Trial, entries: Mapping[str, Entry]) -> None:
    for result in trial.rows:
        covered: dict[str, Entry] = {}
        for pattern in result.row.covers:
            rules = compile_patterns([pattern])
            matched = [path for path in entries if verdict(rules, path) is not None]
            if not matched:
                result.status, result.reason = "fail", f"Covers: `{pattern}` matches no file"
            covered.update((path, entries[path]) for path in matched)
        if not covered:
            continue
        rules = compile_patterns(list(result.row.covers))
        if included := {path: entry for path, entry in covered.items() if verdict(rules, path)}:
            result.extra["coversSha256"] = digest_of(included)
        else:  # the digest of nothing never changes, so the row would be carried for ever
            result.status, result.reason = "fail", "Covers: leaves no file once its `!` patterns are applied"


def apply(trial: Trial, attestations: Attestations, url: str | None) -> None:
    """Attestation never overrules a command."""
    for result in trial.unproved:
        if said := attestations.get(key_of(result.row.text, url)):
            result.attest(said)
    for text in attestations.keys() - {key_of(result.row.text, url) for result in trial.rows}:
        tell(f"warning: the evidence speaks of a row that is not there: {printable(text)}")


def carry_forward(trial: Trial, project: Project, same_content: str | None) -> None:
    """`same_content` lets a run with nobody to ask keep what was attested for that very digest."""
    wanting = [result for result in trial.unproved if same_content or "coversSha256" in result.extra]
    paths = receipt_paths(project.disk, "verify")[:_RECEIPTS_SEARCHED] if wanting else []
    for receipt in intact(project.disk, paths):
        wanting = [result for result in wanting if not _settled_by(receipt, result, project, same_content)]
        if not wanting:
            break


def _settled_by(receipt: Receipt, result: RowResult, project: Project, same_content: str | None) -> bool:
    covers = result.extra.get("coversSha256")
    for entry in receipt.facts["rows"]:
        is_same = entry.get("coversSha256") == covers if covers else receipt.digest == same_content
        if is_same and entry["text"] == result.row.text and entry["method"] in ("attested", "carried"):
            if entry["status"] != "pass":
                return True  # the newest word on these files is against the row
            if project.trust.counts(receipt):
                result.attest(Attestation("pass", entry.get("evidence", "")), "carried")
                result.extra["carriedFrom"] = entry.get("carriedFrom", receipt.path)
                return True
    return False


def ask(trial: Trial, runner: Runner) -> None:
    if not at_terminal() or runner.interrupted:
        return
    with suppress(click.Abort), runner.interruptible():
        for result in trial.unproved:
            tell(f"\n{printable(result.row.text)}")
            status = click.prompt("  Does it hold?", type=click.Choice(["pass", "fail", "skip"], False), err=True)
            evidence = ""
            while not evidence:
                evidence = click.prompt("  What did you see?" if status != "skip" else "  Why?", err=True).strip()
            result.attest(Attestation(status, evidence))
