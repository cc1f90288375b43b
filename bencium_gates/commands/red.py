"""`bencium-gates red`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, key_option, verb
from bencium_gates.workflow import planning
from bencium_gates.workflow.finishing import see_red
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.recording import record


@verb
@click.argument("name", required=False, metavar="[PLAN]")
@key_option
def command(name: str | None, key: str | None) -> Outcome:
    """Record that the plan's test fails while only tests have changed."""
    project = Project()
    plan = planning.choose(project, name)
    facts = see_red(project, plan)
    receipt = record(project, "red", f"the test of {plan.path}", plan.test_digest, facts, key, must_count=True)
    project.stage()
    advice = f"make it pass without touching it, commit, then: {plan.command('done')}"
    return Outcome(
        f"seen failing: {receipt.path}", {"receipt": receipt.path, "tests": list(facts["tests"])}, next=advice
    )
