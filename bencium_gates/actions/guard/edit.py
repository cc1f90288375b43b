"""An agent is about to write to files."""

import os
from collections.abc import Callable, Iterable, Iterator

from bencium_gates.actions.guard.place import key_of, project_around, refusal, worded
from bencium_gates.core.errors import MAX_USER_FILE_BYTES, Refusal
from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.text import count
from bencium_gates.engine.edit import AsIfStaged, Drafts, Edits
from bencium_gates.formats.paths import HARNESS, RECEIPTS, SIGNERS
from bencium_gates.git import settings
from bencium_gates.git.disk import read_file
from bencium_gates.hosts.agents import agent_reading
from bencium_gates.hosts.agents.agent import Agent, Event, Json
from bencium_gates.hosts.agents.edits import Edit
from bencium_gates.rules import plan_unapproved

_BY_A_PERSON = "stop, and ask a person to make this change"


def handle(agent: Agent, event: Event) -> Json | None:
    reason = objection(event.folder, event.edits)
    return agent.deny(reason) if reason else None


def objection(folder: str, edits: Iterable[Edit]) -> str | None:
    """A file is judged by the work tree that holds it, which need not be where the agent stands."""
    for root, drafts in _drafts_by_project(folder, edits).items():
        os.chdir(root)
        if error := next(_trespasses(drafts), None):
            return refusal(error)
        if found := _findings(drafts):
            return worded(found)
    return None


def _on_disk(path: str) -> bytes:
    return read_file(path, MAX_USER_FILE_BYTES) if os.path.isfile(path) else b""


def _drafts_by_project(folder: str, edits: Iterable[Edit]) -> dict[str, dict[str, bytes | None]]:
    found: dict[str, dict[str, bytes | None]] = {}
    for edit in (edit for edit in edits if edit.path.isprintable()):
        path = os.path.realpath(os.path.join(folder, os.path.expanduser(edit.path)))
        root = project_around(path)
        name = path.removeprefix(f"{root}/")
        if root and path != root and not name.startswith(".git/"):
            drafts = found.setdefault(root, {})
            source = os.path.join(folder, edit.moved_from) if edit.moved_from else path
            drafts[name] = edit.applied_to(drafts.get(name) or _on_disk(source))
    return found


def _trespasses(drafts: Drafts) -> Iterator[Refusal]:
    """Files that no plan opens to an agent."""

    def as_drafted(path: str) -> bytes:
        return drafts[path] or b"" if path in drafts else _on_disk(path)

    for path in drafts:
        if path.lower().startswith(f"{RECEIPTS}/"):
            fix = Fix("this names the command that writes the next one", ours("status"))
            yield Refusal("receipts are written only by our commands", fix, path=path)
        elif path.lower() == SIGNERS:
            yield Refusal("an agent does not choose whose signature counts", _BY_A_PERSON, path=path)
        elif gap := _new_gap(path, as_drafted):
            yield Refusal(f"this would switch the guard off: {gap}", _BY_A_PERSON, path=path)


def _new_gap(path: str, as_drafted: Callable[[str], bytes]) -> str | None:
    agent = agent_reading(path)
    if agent is None or agent.call.encode() not in _on_disk(agent.file):
        return None
    before = agent.gaps(_on_disk)
    return next((gap for gap in agent.gaps(as_drafted) if gap not in before), None)


def _findings(drafts: Drafts) -> list[Finding]:
    """Unplanned source passes while `approve --staged` could still cover all that the guard has let through."""
    repo = AsIfStaged(cached=True)
    if repo.is_combining:
        return []
    key = f"unplanned-{key_of(repo.git_dir)}"
    earlier = repo.cache.get(key) or []
    repo.sketch({**_as_they_are(earlier), **drafts})
    edits = Edits(repo)
    found = edits.at_a_glance()
    if _objections(edits, found, drafts):
        found = [finding for finding in found if not _is_ignored(edits, finding.path)]
    if _objections(edits, found, drafts):
        found = _unexcused(repo, found)
    objections = _objections(edits, found, drafts)
    if not objections and _unplanned(found) != earlier:
        repo.cache.put(key, _unplanned(found))
    return objections


def _as_they_are(paths: Iterable[str]) -> Drafts:
    return {path: _on_disk(path) if os.path.isfile(path) else None for path in paths}


def _unexcused(repo: AsIfStaged, found: list[Finding]) -> list[Finding]:
    from bencium_gates.git import worktree  # which most calls never need

    repo.take(worktree.uncommitted(HARNESS), repo.drafts)
    still = {finding.key for finding in Edits(repo).in_full()}
    return [finding for finding in found if finding.key in still]


def _is_ignored(edits: Edits, path: str) -> bool:
    return not edits.change.old.has(path) and settings.is_ignored(path, "--no-index")


def _unplanned(found: list[Finding]) -> list[str]:
    return sorted({finding.path for finding in found if finding.rule == plan_unapproved.RULE})


def _objections(edits: Edits, found: list[Finding], drafts: Drafts) -> list[Finding]:
    most = edits.trust.policy.small
    tolerated = plan_unapproved.RULE if edits.size(_unplanned(found)) <= most else None
    return [_for_an_edit(finding, most) for finding in found if finding.path in drafts and finding.rule != tolerated]


def _for_an_edit(finding: Finding, most: int) -> Finding:
    """Its advice about the index does not apply yet."""
    help = tuple(line for line in finding.help if isinstance(line, Fix))
    if finding.rule == plan_unapproved.RULE:
        return finding._replace(help=help, detail=f"with this edit, more than {count(most, 'line')} in all")
    return finding._replace(help=help)
