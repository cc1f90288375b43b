"""`bencium-gates resume`."""

from collections.abc import Mapping
from itertools import islice

import click

from bencium_gates.actions.work.consent import consent, is_rehearsal
from bencium_gates.actions.work.entries import Entries
from bencium_gates.actions.work.keeper import Keeper
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import by_option, env_option, key_option, words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import tell
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.text import listed
from bencium_gates.engine.release import Release
from bencium_gates.formats.environments import for_environment
from bencium_gates.hosts import current_run
from bencium_gates.hosts.agents import current_agent
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.resume import Resume
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules import CLEARED_BY_RESUME, RULES
from bencium_gates.rules.deploy.destination import Destination
from bencium_gates.rules.deploy.rolled_back import holds

_ROLLBACKS_KEPT_OUT = 10


@verb
@click.argument("reason", callback=words)
@env_option
@by_option
@key_option
def command(reason: str, env: str, by: str | None, key: str | None) -> Outcome:
    """Record that HEAD is fit to go out, after a rollback, over a newer release, or past a deploy that died.

    It covers HEAD and what is later built on it. It needs a person, as a waiver does, or a manual workflow run.
    """
    project = Project()
    release, environment, keeper = Release(project.repo, "HEAD"), project.config.environment(env), Keeper(project.repo)
    keeper.sync()
    to = release.destination(environment, keeper.read())
    step = Fix("", ours("deploy", *for_environment(environment.name)))
    held = [finding for name in CLEARED_BY_RESUME for finding in RULES[name].check(to)]
    if not held:
        return Outcome(f"nothing in the ledger keeps HEAD from {environment.name}", {"receipt": None}, next=step)
    lines = [f"{finding.headline}: {finding.detail}" for finding in held]
    tell(f"This lets {release.commit[:12]}, and what is built on it, go out although:{listed(lines)}")
    facts = {"environment": environment.name, "reason": reason, **_cleared(to), **release.lineage.facts()}
    recorder = Recorder(project, key, _word(project, by, {**facts, "digest": release.digest}))
    receipt = Entries(recorder, keeper, environment.name).add(
        recorder.permitted(Resume, "content", release.digest, facts)
    )
    keeper.sync()
    return Outcome(f"resumed {environment.name}: {receipt.path}", {"receipt": receipt.path, **facts}, next=step)


def _word(project: Project, by: str | None, about: Mapping[str, object]) -> Mapping[str, object]:
    # Whoever starts an agent in a workflow has not said yes to what it then decides.
    if (starter := current_run().started_by) and not (is_rehearsal() or current_agent()):
        return {"by": starter, "relayed": False, "how": "manual run"}
    return consent(project.policy, Waiver.kind, "Is this content fit to go out?", by, about)


def _cleared(to: Destination) -> dict[str, list[str]]:
    """Named one by one, so that whatever reaches the ledger after this was read is not cleared with them."""
    standing = to.standing
    rollbacks = list(islice(standing.acts(Rollback), _ROLLBACKS_KEPT_OUT))
    acts: list[Deploy | Rollback] = [*rollbacks[:1], *holds(to), *standing.releases, *standing.unfinished]
    lacking = [rollback.path for rollback in rollbacks if not to.contains(standing.undone_by(rollback))]
    return {"clears": list(dict.fromkeys(act.id for act in acts)), "without": lacking}
