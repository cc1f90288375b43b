"""`bencium-gates init`."""

import click

from bencium_gates.actions.adoption import setup
from bencium_gates.actions.adoption import source as sources
from bencium_gates.actions.adoption.agents import agents_option
from bencium_gates.cli.options import commit_option
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import at_terminal, tell
from bencium_gates.core.fix import Fix, ours, then
from bencium_gates.core.text import joined, listed, printable
from bencium_gates.hosts import CI_SERVICES


@verb
@click.option("--yes", is_flag=True, help="Ask nothing: take the flags, and what a scan of the project finds.")
@click.option("--dry-run", is_flag=True, help="Show what it would choose, and why, and write nothing.")
@click.option(
    "--hooks", type=click.Choice(["native", "pre-commit", "lefthook"]), help="[default: the runner that is in use]"
)
@click.option("--ci", type=click.Choice([*CI_SERVICES, "none"]), help="[default: the service that is in use]")
@click.option("--source", metavar="URL@REV", help="Where CI installs us from. [default: how we were installed]")
@commit_option
@click.option("--name", help="The project's name.")
@click.option("--problem", help="The problem that it solves.")
@click.option("--user", help="Its primary user.")
@click.option("--metric", help="How its success is measured.")
@click.option("--stack", help="What it is built with.")
@click.option("--test", "--test-cmd", "tests", metavar="CMD", multiple=True, help="Runs its tests. Once to a suite.")
@click.option("--deploy", "--deploy-cmd", "deploy", metavar="CMD", help="The command that deploys it. Never guessed.")
@agents_option
@click.option("--claude-hook/--no-claude-hook", default=None, help="Add claude to --agents, or leave it out.")
@click.option("--verify-in-ci", is_flag=True, help="For busy branches: the deploy workflow verifies before it gates.")
def command(
    yes: bool,
    dry_run: bool,
    hooks: str | None,
    ci: str | None,
    tests: tuple[str, ...],
    source: str | None,
    commit: bool,
    agents: list[str] | None,
    claude_hook: bool | None,
    verify_in_ci: bool,
    **answers: str | None,
) -> Outcome:
    """Adopt the gates: the planning kit, the policy, hooks, workflows, and a decision that names them.

    It overwrites nothing. To a file that is there it adds at most a marked block, so it is safe to run twice.
    """
    ask = at_terminal() and not (yes or dry_run)
    choices = setup.Choices(answers, ask, hooks, agents, claude_hook, verify_in_ci, tests, ci, dry_run)
    adoption = setup.adopt(choices, sources.given(source, ".") if source else None)
    if dry_run:
        return Outcome(f"{_shown(adoption)}\nnothing was written", _data(adoption, []))
    project, shown = adoption.project, _shown(adoption)
    plan = setup.plan_if_required(project)
    written = list(dict.fromkeys(project.written))
    project.stage()
    if commit and adoption.was_asked:
        tell(shown)
        shown, commit = "", click.confirm("Commit this? If not, the files stay staged for you to edit", True, err=True)
    if commit and not plan:
        project.stage("chore: adopt bencium-gates")
    wrote = f"wrote:{listed(written, most=None)}" if written else "there was nothing left to write"
    return Outcome(joined(wrote, shown), _data(adoption, written), next=_next(plan, written, commit))


def _shown(adoption: setup.Adoption) -> str:
    return "\n".join(map(printable, [*map(str, adoption.chosen), *(f"note: {note}" for note in adoption.notes)]))


def _data(adoption: setup.Adoption, written: list[str]) -> dict[str, object]:
    hooks = next(choice.value for choice in adoption.chosen if choice.topic == "hooks")
    chosen = [choice._asdict() for choice in adoption.chosen]
    return {"written": written, "hooks": hooks, "chosen": chosen, "notes": adoption.notes}


def _next(plan: str | None, written: list[str], is_committed: bool) -> Fix:
    if plan:
        commit = ("git", "commit", "-m", "chore: extend the gates")
        steps = then(ours("approve", plan), commit, ours("done", plan, "--commit"))
        return Fix("these files need an approved plan, which is drafted", steps)
    first = ("git", "commit", "-m", "chore: adopt bencium-gates") if written and not is_committed else ()
    return Fix("", then(first, ours("status")))
