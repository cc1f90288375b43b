"""`bencium-gates init`."""

import click

from bencium_gates.actions.adoption import setup
from bencium_gates.actions.adoption import source as sources
from bencium_gates.cli.options import commit_option
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import at_terminal
from bencium_gates.core.fix import Fix, ours, then
from bencium_gates.core.text import listed


@verb
@click.option("--yes", is_flag=True, help="Ask nothing: take the flags, and what a scan of the project finds.")
@click.option("--hooks", type=click.Choice(["native", "pre-commit"]), help="[default: pre-commit, if it is in use]")
@click.option("--source", metavar="URL@REV", help="Where CI installs us from. [default: how we were installed]")
@commit_option
@click.option("--name", help="The project's name.")
@click.option("--problem", help="The problem that it solves.")
@click.option("--user", help="Its primary user.")
@click.option("--metric", help="How its success is measured.")
@click.option("--stack", help="What it is built with.")
@click.option("--test", "--test-cmd", "test", metavar="CMD", help="The command that runs its tests.")
@click.option("--deploy", "--deploy-cmd", "deploy", metavar="CMD", help="The command that deploys it.")
@click.option("--claude-hook/--no-claude-hook", default=None, help="Load `context` when a Claude Code chat starts.")
@click.option("--verify-in-ci", is_flag=True, help="For busy branches: the deploy workflow verifies before it gates.")
def command(
    yes: bool,
    hooks: str | None,
    source: str | None,
    commit: bool,
    claude_hook: bool | None,
    verify_in_ci: bool,
    **answers: str | None,
) -> Outcome:
    """Adopt the gates: the planning kit, the policy, hooks, workflows, and a decision that names them.

    It overwrites nothing. To a file that is there it adds at most a marked block, so it is safe to run twice.
    """
    choices = setup.Choices(answers, at_terminal() and not yes, hooks, claude_hook, verify_in_ci)
    project, hooked, notes = setup.adopt(choices, sources.given(source, ".") if source else None)
    plan = setup.plan_if_required(project)
    written = list(dict.fromkeys(project.written))
    project.stage("chore: adopt bencium-gates" if commit and not plan else None)
    wrote = f"wrote:{listed(written, most=None)}" if written else "there was nothing left to write"
    text = "\n".join([wrote, f"hooks: {hooked}", *(f"note: {note}" for note in notes)])
    return Outcome(text, {"written": written, "hooks": hooked, "notes": notes}, next=_next(plan, written, commit))


def _next(plan: str | None, written: list[str], is_committed: bool) -> Fix:
    if plan:
        commit = ("git", "commit", "-m", "chore: extend the gates")
        steps = then(ours("approve", plan), commit, ours("done", plan, "--commit"))
        return Fix("these files need an approved plan, which is drafted", steps)
    first = ("git", "commit", "-m", "chore: adopt bencium-gates") if written and not is_committed else ()
    return Fix("", then(first, ours("status")))
