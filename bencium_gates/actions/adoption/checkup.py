"""Which protections are really on."""

import re
from collections.abc import Iterator

from bencium_gates.actions.adoption import agents
from bencium_gates.actions.adoption.deploy_jobs import ungated_deploys
from bencium_gates.actions.adoption.probe import overridden, probe
from bencium_gates.actions.adoption.renewal import left_behind
from bencium_gates.actions.adoption.runners import runners_in_use
from bencium_gates.actions.work.project import Project
from bencium_gates.core.errors import BadFile
from bencium_gates.core.fix import Fix, Unquoted, ours, run, then
from bencium_gates.core.hooks import HOOK_IDS
from bencium_gates.core.tree import Tree
from bencium_gates.formats.acceptance import rows_to_prove, runs_a_command
from bencium_gates.formats.config import read_config
from bencium_gates.formats.paths import CONFIG, POLICY, SIGNERS, STATE
from bencium_gates.git import worktree
from bencium_gates.hosts import CI_SERVICES, host_reading, read_wiring
from bencium_gates.hosts.host import Protection
from bencium_gates.hosts.token import VARIABLE
from bencium_gates.hosts.wiring import Wiring
from bencium_gates.receipts.trust import holds_a_key

_ADD_WORKFLOWS = run("init", "--source", "<git URL>@<revision>")
_GATES = {"audit": "audit in CI", "deploy-gate": "deploy gate in CI"}


def checkup(project: Project) -> list[Protection]:
    return [*_hooks(project), *agents.guards(), *_policy(project), *_settings(project), *_pipelines(project)]


def remarks(project: Project) -> Iterator[str]:
    """What is off by choice, or may be off for all that we can see."""
    policy = project.policy
    optional = {"plan.required": policy.plan_required, "acceptance.require_receipt": policy.require_receipt}
    yield from (f"the policy does not ask for {name}" for name, is_on in optional.items() if not is_on)
    yield from agents.remarks(project)
    if old := list(left_behind(project.disk)):
        yield f"`bencium-gates upgrade` is due, for what an earlier release wrote: {', '.join(old)}"


def _hooks(project: Project) -> Iterator[Protection]:
    repo, runners = project.repo, runners_in_use(project.repo)
    for hook in HOOK_IDS.values():
        remedy = next(filter(None, (runner.remedy(repo, hook) for runner in runners)))
        found = Protection(f"{hook} hook", probe(project, hook, runners), (remedy,))
        yield overridden(found) if found.problem else found
    yield from {one.name: one for runner in reversed(runners) for one in runner.protections(repo)}.values()


def _policy(project: Project) -> Iterator[Protection]:
    policy = project.policy
    problem = None if project.committed.has(POLICY) else "none is committed, so integrity findings only warn"
    fix = Fix("", then(("git", "add", POLICY), ("git", "commit"))) if policy.exists else run("init", "--commit")
    yield Protection("policy", problem, (fix,))
    for rule in policy.disable:
        yield Protection(rule, "the policy disables it", (f"take it out of `disable` in {POLICY}",))
    if policy.signed:
        problem = None if holds_a_key(project.trust.signers) else "no key is committed, so unsigned receipts count"
        yield Protection("signatures", problem, (f"add a key to {SIGNERS}",))


def _settings(project: Project) -> Iterator[Protection]:
    project.state()
    is_tracked = project.repo.staged(project.head).new.has(STATE)
    problem = "it is tracked, so hook runners see its staged phase, not the real one" if is_tracked else None
    ignore = ("echo", "/state", Unquoted(">>"), ".harness/.gitignore")
    yield Protection("state file", problem, (Fix("", then(("git", "rm", "--cached", STATE), ignore)),))
    try:
        rows = rows_to_prove(project.disk, project.policy.acceptance_file)
        yield Protection("acceptance rows", None, ())
    except BadFile as fault:
        rows = []
        yield Protection("acceptance rows", str(fault), fault.help)
    problem = None if runs_a_command(read_config(project.disk).checks, rows) else "verify would run no command"
    yield Protection("checks", problem, (f"add one to verify.cmd in {CONFIG}",))


def _wirings(disk: Tree) -> Iterator[tuple[str, Wiring]]:
    for path in worktree.project_files():
        service = CI_SERVICES.get(host_reading(path) or "")
        if service and service.is_read(path, disk):
            yield path, read_wiring(path, disk.read(path) or b"")


def _pipelines(project: Project) -> Iterator[Protection]:
    disk, wirings = project.disk, dict(_wirings(project.disk))
    yield _gate_in_ci(project, "audit", wirings)
    command = read_config(disk).deploy
    if any(one.cmd for one in read_config(disk).environments.values()) or any(
        "deploy-gate" in wiring.guards for wiring in wirings.values()
    ):  # or there is nothing to deploy
        yield _gate_in_ci(project, "deploy-gate", wirings)
    for path, wiring in wirings.items():
        yield from _without_token(path, disk.read(path) or b"")
        yield from ungated_deploys(path, disk.read(path) or b"", wiring, command)


def _without_token(path: str, data: bytes) -> Iterator[Protection]:
    deploys = re.search(rb"(?m)^[^#\n]*bencium-gates deploy(?![\w-])", data)
    if deploys and b"persist-credentials: false" in data and VARIABLE.encode() not in data:
        problem = "its deploy step has no token, so it cannot push the ledger and will stop"
        yield Protection(f"the ledger in {path}", problem, (Fix(f"give that step {VARIABLE}, or", ours("upgrade")),))


def _gate_in_ci(project: Project, gate: str, wirings: dict[str, Wiring]) -> Protection:
    running = [path for path, wiring in wirings.items() if wiring.enforces(gate)]
    if running:
        problem = None if any(map(project.committed.has, running)) else f"{running[0]} is not committed"
        return Protection(_GATES[gate], problem, ("commit it",))
    # `init` overwrites nothing, so it cannot mend a workflow that is there.
    ours = [service.workflows[gate][0] for service in CI_SERVICES.values()]
    present = [path for path, wiring in wirings.items() if gate in wiring.guards or path in ours]
    fix = f"edit {present[0]} to run {gate} unasked, and to fail with it" if present else _ADD_WORKFLOWS
    return Protection(_GATES[gate], "no workflow runs it unasked and heeds its failure", (fix,))
