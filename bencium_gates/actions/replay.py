"""`bencium-gates replay`."""

import click

from bencium_gates.actions.proof.old_tests import OldTests
from bencium_gates.actions.proof.runner import open_runner
from bencium_gates.actions.proof.verdicts import replay_text, tests_text
from bencium_gates.actions.work.clean import clean_tree
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.outcome import Outcome, verb, verdict
from bencium_gates.core.errors import Refusal
from bencium_gates.core.finding import refuses
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.text import joined, listed
from bencium_gates.engine.baselines import baselines
from bencium_gates.engine.excuses import REVIEW
from bencium_gates.git import history
from bencium_gates.hosts import current_run


@verb
@click.argument("revisions", required=False, metavar="[A...B]")
@click.option("--needed", is_flag=True, help="Run nothing; print true if there is anything to replay, else false.")
@click.option("--waived-by", metavar="NAME", default="", help="For CI: the audit found this reviewer's `Waive:` line.")
def command(revisions: str | None, needed: bool, waived_by: str) -> Outcome:
    """Run the tests as they were on the code as it is.

    The test side is put back as it was at the merge base or the last verified commit, and restored afterwards.
    The work tree must equal HEAD. No receipt is written.
    """
    project = Project()
    bases, tip = _span(project, revisions)
    if current_run().is_from_fork:
        project.trust = project.trust.with_fork(project.repo.change(bases[0], tip))
    if needed:
        is_needed = tip != project.head or OldTests(project, bases, {}).are_due
        return Outcome(str(is_needed).lower(), {"needed": is_needed})
    with clean_tree(project.repo, tip, project.policy) as watch, open_runner(project.config) as runner:
        old_tests = OldTests(project, bases, {REVIEW: lambda shown: shown} if waived_by else {})
        old_tests.run(runner, watch)
        problems = [*old_tests.problems, *watch.disturbances()]
    if problems:
        raise Refusal(
            f"the replay proves nothing:{listed(problems)}", Fix("mend that first", ours("verify", "--dry-run"))
        )
    facts = old_tests.facts()
    summary = joined(replay_text(facts), facts and tests_text(facts["tests"]), by="; ") or "there is nothing to replay"
    word = "refused" if refuses(old_tests.findings) else "passed"
    return verdict(f"replay {word}: {summary}", old_tests.findings, _notes(old_tests, waived_by), replay=facts)


def _notes(old_tests: OldTests, waived_by: str) -> list[str]:
    if refuses(old_tests.findings) and current_run().number:
        return ["a reviewer can accept this too: approve the pull request, with a line `Waive: <why>` in the review"]
    return [f"waived in the review by {waived_by}"] if waived_by and old_tests.findings else []


def _span(project: Project, revisions: str | None) -> tuple[list[str], str]:
    repo = project.repo
    if revisions is None:
        return baselines(repo, repo.commit("HEAD"), project.trust), repo.commit("HEAD")
    left, _, right = revisions.replace("...", "..").partition("..")
    tip = repo.commit(right or "HEAD")
    return [history.fork_point(repo.commit(left or "HEAD"), tip)], tip
