"""`bencium-gates deploy-gate`."""

from __future__ import annotations

from typing import Any

import click

from bencium_gates.commands.common import Outcome, jobs_option, outside_signers, override_option, signers_option, verb
from bencium_gates.commands.verdicts import tally, tally_text, verdict
from bencium_gates.judge.release import Release
from bencium_gates.output.terminal import printable
from bencium_gates.repo.repository import Repository


@verb
@click.argument("revision", default="HEAD", metavar="[REV]")
@click.option("--rerun", is_flag=True, help="Run the commands again in the work tree, which must equal REV.")
@jobs_option
@override_option
@signers_option
def command(revision: str, rerun: bool, jobs: int, allow_override: bool, allowed_signers: str | None) -> Outcome:
    """Pass only if a passing verify receipt for REV's content is committed."""
    release = Release(Repository(), revision, outside_signers(allowed_signers), allow_override)
    if rerun and release.is_open and not release.override:
        from bencium_gates.workflow import verifying

        verifying.rerun(release, jobs)
    return gate_outcome(release)


def gate_outcome(release: Release) -> Outcome:
    release.explain_staleness()
    where, receipt = f"deploy gate for {release.commit[:12]}", release.override or release.receipt
    data: dict[str, Any] = {"commit": release.commit, "digest": release.digest, "receipt": receipt and receipt.path}
    if release.override:
        facts = release.override.facts
        line = printable(
            f"{where}: OVERRIDDEN by {facts['by']} ({release.level()}), nothing was checked: {facts['reason']}"
        )
        return verdict(line, [], **data, result="OVERRIDDEN", level=release.level())
    if receipt is None or not release.is_open:
        return verdict(f"{where}: refused", release.findings, **data)
    line = f"{where}: passed ({release.level()}): {tally_text(receipt.facts)}"
    return verdict(line, [], **data, level=release.level(), counts=tally(receipt.facts))
