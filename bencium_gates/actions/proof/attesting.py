"""Rows with no command: attested by a file or at a prompt, or carried forward while what they cover is unchanged."""

from collections.abc import Mapping
from contextlib import suppress

import click

from bencium_gates.actions.proof.results import Results, RowResult
from bencium_gates.actions.proof.runner import Runner
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.terminal import at_terminal, tell
from bencium_gates.core.text import listed, printable
from bencium_gates.core.tree import Entry
from bencium_gates.formats.acceptance import Row
from bencium_gates.formats.attestations import Attestation, Attestations, key_of
from bencium_gates.formats.digest import digest_of
from bencium_gates.formats.patterns import compile_patterns, matches
from bencium_gates.receipts.verify import Verify

RECEIPTS_SEARCHED = 50


def bind_covers(results: Results, entries: Mapping[str, Entry]) -> None:
    for result in results.rows:
        if result.row.covers:
            _bind(result, entries)


def _bind(result: RowResult, entries: Mapping[str, Entry]) -> None:
    patterns = compile_patterns(result.row.covers)
    touched = [path for path in entries if matches(patterns, path) is not None]
    if included := {path: entries[path] for path in touched if matches(patterns, path)}:
        result.covers = digest_of(included)
    else:  # the digest of nothing never changes, so the row would be carried for ever
        result.status, result.reason = "fail", "Covers: leaves no file once its `!` patterns are applied"
    for pattern in result.row.covers:
        alone = compile_patterns([pattern])
        if all(matches(alone, path) is None for path in touched):
            result.status, result.reason = "fail", f"Covers: `{pattern}` matches no file"


def apply(results: Results, attestations: Attestations, url: str | None) -> None:
    """Attestation never overrules a command."""
    for result in results.rows:
        for step in result.row.steps:
            tell(f"note: this is not a command, so it is not run: {printable(step)}")
    for result in results.unproved:
        if said := _said_of(result.row, attestations, url):
            result.attest(said)
    known = {key_of(text, url) for result in results.rows for text in (result.row.text, result.row.name)}
    for text in attestations.keys() - known:
        tell(f"warning: the evidence speaks of a row that is not there: {printable(text)}")


def _said_of(row: Row, attestations: Attestations, url: str | None) -> Attestation | None:
    """A text that several rows have can fail them all, but pass none."""
    shared = attestations.get(key_of(row.text, url))
    if shared and shared.status != "pass":
        return shared
    said = attestations.get(key_of(row.name, url))
    if shared and not said:
        tell(f"warning: several rows have the same text, so the evidence must call this one: {printable(row.name)}")
    return said


def carry_forward(results: Results, project: Project, same_content: str | None) -> None:
    """`same_content` lets a run with nobody to ask keep what was attested for that very digest."""
    wanting = [result for result in results.unproved if same_content or result.covers]
    paths = Verify.paths(project.disk)[:RECEIPTS_SEARCHED] if wanting else []
    for receipt in Verify.intact_at(project.disk, paths):
        wanting = [result for result in wanting if not _settled_by(receipt, result, project, same_content)]
        if not wanting:
            break


def _settled_by(receipt: Verify, result: RowResult, project: Project, same_content: str | None) -> bool:
    for entry in receipt.facts["rows"]:
        is_same = entry.get("coversSha256") == result.covers if result.covers else receipt.digest == same_content
        if (
            is_same
            and entry.get("name", entry["text"]) == result.row.name
            and entry["method"] in ("attested", "carried")
        ):
            if entry["status"] != "pass":
                return True  # the newest word on these files is against the row
            if project.trust.counts(receipt):
                result.attest(Attestation("pass", entry.get("evidence", "")), "carried")
                result.carried_from = entry.get("carriedFrom", receipt.path)
                return True
    return False


def ask(results: Results, runner: Runner) -> None:
    if not at_terminal() or runner.interrupted:
        return
    with suppress(click.Abort), runner.interruptible():
        for result in results.unproved:
            tell(f"\n{printable(result.row.name)}{listed(result.row.steps)}")
            status = click.prompt("  Does it hold?", type=click.Choice(["pass", "fail", "skip"], False), err=True)
            evidence = ""
            while not evidence:
                evidence = click.prompt("  What did you see?" if status != "skip" else "  Why?", err=True).strip()
            result.attest(Attestation(status, evidence))
