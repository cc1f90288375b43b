"""`bencium-gates rollback`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from bencium_gates.actions.proof import verifying
from bencium_gates.actions.proof.releasing import act
from bencium_gates.actions.proof.runner import open_runner
from bencium_gates.actions.work.entries import Entries
from bencium_gates.actions.work.keeper import Keeper
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import commit_option, env_option, key_option, words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import at_terminal, tell
from bencium_gates.core.errors import BadFile, GateError, Refusal
from bencium_gates.core.fix import run
from bencium_gates.core.text import printable
from bencium_gates.core.tree import Tree
from bencium_gates.engine.past import last_valid_policy
from bencium_gates.formats.config import Config, read_config
from bencium_gates.formats.environments import PRODUCTION, Environment
from bencium_gates.formats.paths import CONFIG
from bencium_gates.git import files
from bencium_gates.receipts.deploy import ActFacts
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.standing import Standing
from bencium_gates.receipts.waiver import Waiver

_NETWORK_SECONDS = 20


@verb
@click.argument("reason", callback=words)
@env_option
@click.option("--yes", is_flag=True, help="Do not ask.")
@commit_option
@key_option
def command(reason: str, env: str, yes: bool, commit: bool, key: str | None) -> Outcome:
    """Run rollback.cmd, check health, and put the environment on hold.

    Nothing blocks it: no gate, no lock, and no remote that is down. Deploys then wait for `resume`.
    """
    project = Project()
    project.policy = last_valid_policy(project.repo, project.head)  # not even a broken policy may stand in the way
    config = _readable_config(project.disk) or project.config
    environment = config.environment(env)
    if environment.rollback is None:
        way_out = "set it; this command does not need that committed"
        raise GateError(f"{environment.key('rollback')} is not set", way_out, path=CONFIG)
    _confirm(environment.rollback, yes)
    keeper = Keeper(project.repo)
    keeper.remote = keeper.remote and keeper.remote._replace(seconds=_NETWORK_SECONDS)
    with open_runner(config, environment) as runner:
        undoing = _Undoing(Entries(Recorder(project, key), keeper, environment.name), reason)
        facts = act("rollback", environment.rollback, environment, runner)
        project.repo.objects.reopen()
        undoing.end(_as_committed(facts, project, environment.name))
    if environment.name == PRODUCTION:
        with _despite("the [deployed] rows may still be ticked"), files.locked(wait=False):
            verifying.untick_deployed(project)
            project.stage(f"chore: record a rollback\n\n{reason}" if commit else None)
            project.advance("reflect", only_from=("deploy", "smoke"))
    return undoing.outcome(facts)


def _confirm(command: str, yes: bool) -> None:
    if not yes and not at_terminal():
        raise GateError("there is no terminal to confirm the rollback", "run it again with --yes")
    if not yes and not click.confirm(f"Run `{printable(command)}`?", err=True):
        raise Refusal("nothing was rolled back")


@contextmanager
def _despite(consequence: str) -> Iterator[None]:
    """An error exit after the command has run would have someone roll back twice."""
    try:
        yield
    except (GateError, OSError) as error:
        tell(f"warning: {consequence}: {error}")


class _Undoing:
    """A rollback's two entries. The first is local, so that the command waits for no network."""

    def __init__(self, entries: Entries, reason: str) -> None:
        self._entries, self._project = entries, entries.recorder.project
        self._facts: dict[str, object] = {"reason": reason}
        self._end: Rollback | None = None
        self._is_sent = False
        with _despite("the start of this rollback is not recorded"):
            digest, named = self._undone()
            start = entries.begin(Rollback, digest, {**self._facts, **named, "result": "STARTED", "stage": "started"})
            self._facts["start"] = start.path

    def end(self, acted: ActFacts) -> None:
        keeper, unknown = self._entries.keeper, "CI does not know of this rollback yet, and could deploy over it"
        is_reached = keeper.try_sync(f"{unknown}; the next ledger command pushes it, such as `push-receipts`")
        with _despite(f"this rollback is NOT fully recorded. Do not run it again; {unknown}"):
            digest, named = self._undone()
            self._end = self._entries.witness(Rollback, digest, {**self._facts, **named, **acted})
            self._is_sent = is_reached and keeper.try_sync("its end is queued here; the next ledger command pushes it")

    def _undone(self) -> tuple[str, dict[str, object]]:
        """The content that goes out of service, and what the entry says of it."""
        project, deploy = self._project, None
        with suppress(BadFile):
            deploy = Standing(self._entries.keeper.read(), self._entries.environment, project.trust).to_roll_back
        digest = deploy.digest if deploy else project.digest
        used = [deploy.facts["override"]] if deploy and "override" in deploy.facts else []
        overrides = sorted({*used, *Waiver.paths(project.disk, digest)})
        named = {"deploy": deploy and deploy.path, "commit": deploy and deploy.commit, "overrides": overrides}
        return digest, {name: value for name, value in named.items() if value}

    def outcome(self, acted: ActFacts) -> Outcome:
        end, name, passed = self._end, self._entries.environment, acted["result"] == "PASSED"
        what = (end.commit or end.digest)[:12] if end and "deploy" in end.facts else "a release that is not on record"
        line = f"rollback {'passed' if passed else 'failed at ' + acted['stage']} in {name}, of {what}"
        text = f"{line}: {end.path}\n{name} is on hold until a person runs `resume`" if end else line
        data: dict[str, object] = {"receipt": end and end.path, "stage": acted["stage"], "digest": end and end.digest}
        data |= {"environment": name, "queued": not self._is_sent}
        return Outcome(text, data, passed, run("retro", "<what went wrong>"))


def _readable_config(tree: Tree) -> Config | None:
    try:
        return read_config(tree) if tree.has(CONFIG) else None
    except BadFile:
        return None


def _as_committed(facts: ActFacts, project: Project, name: str) -> ActFacts:
    """A command typed into the config during an incident may hold a secret, and a receipt is for ever."""
    committed = (_readable_config(project.committed) or Config()).environments.get(name, Environment())
    if facts["run"]["cmd"] != committed.rollback:
        facts["run"]["cmd"] = "(not committed)"
    if "health" in facts and facts["health"]["check"] != committed.health:
        facts["health"]["check"] = "(not committed)"
    return facts
