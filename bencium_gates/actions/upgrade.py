"""`bencium-gates upgrade`."""

import re
from functools import partial
from itertools import takewhile

import click

from bencium_gates import __version__
from bencium_gates.actions.adoption import setup
from bencium_gates.actions.adoption import source as sources
from bencium_gates.actions.adoption.renewal import Renewal
from bencium_gates.actions.adoption.source import Source
from bencium_gates.actions.work import pending
from bencium_gates.actions.work.keeper import Keeper
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import files_of
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import at_terminal, tell
from bencium_gates.core.errors import BadFile, GateError
from bencium_gates.core.finding import Finding, refuses
from bencium_gates.core.fix import Fix, ours, run, then
from bencium_gates.core.text import count, joined, listed
from bencium_gates.engine import scope
from bencium_gates.engine.audit import Audit
from bencium_gates.formats.markdown import Editor
from bencium_gates.formats.paths import POLICY
from bencium_gates.git import files
from bencium_gates.receipts.ledger import BRANCH
from bencium_gates.rules.policy import parse_policy

_TITLE = f"Upgrade bencium-gates to {__version__}"


@verb
@click.option("--source", metavar="URL@REV", help="Where CI installs us from. [default: how we were installed]")
@click.option("--move-since", is_flag=True, help="Without asking, move audit.since past commits that are now refused.")
def command(source: str | None, move_since: bool) -> Outcome:
    """Bring a project up to this release: hooks, pins, workflows, the block in AGENTS.md, and the ledger.

    It stages what it writes. A workflow that you have edited keeps your edits, and the lines that differ are printed.
    """
    given, project = source and sources.given(source, "."), Project()
    if not project.committed.has(POLICY):
        raise GateError("this project has not adopted the gates", run("init"))
    renewal = Renewal(project)
    origin = given or _own_source(renewal)
    with files.together():
        if origin:
            renewal.renew_workflows(origin)
            renewal.move_pins(origin)
        renewal.renew_instructions()
        renewal.renew_hooks()
        notes = [*renewal.notes, *_settle_history(project, move_since)]
        setup.record_triggers(project, _TITLE, "Its workflows keep the gates in force in CI.")
        project.stage()
    notes += _fill_ledger(project)
    written = list(dict.fromkeys(project.written))
    edited = [
        f"{path} is yours to edit, so at most its pins were moved. Take what you need:\n{lines}"
        for path, lines in renewal.by_hand.items()
    ]
    text = joined(*edited, f"staged:{listed(written, most=None)}" if written else "no file needed renewing")
    data = {"written": written, "by_hand": renewal.by_hand, "notes": notes}
    return Outcome(joined(text, *(f"note: {note}" for note in notes)), data, next=_next(project))


def _own_source(renewal: Renewal) -> Source | None:
    source, pinned = sources.installed(), list(renewal.pins())
    if pinned and (source is None or source.is_local):
        fix = Fix("say where others get this release", ours("upgrade", "--source", "<git URL>@<revision>"))
        raise GateError(
            "names a release of ours, and this installation has no address to put there", fix, path=pinned[0]
        )
    return source


def _settle_history(project: Project, move_since: bool) -> list[str]:
    """Moving audit.since loosens the policy, so the waiver that follows is the person's yes to it."""
    steps = _refused_steps(project)
    if not steps:
        return []
    tell(f"This release refuses earlier commits:{listed([f'{f.commit:.12} {f.rule.id}: {f.fact}' for f in steps])}")
    if not (move_since or (at_terminal() and click.confirm("Accept them, and audit from there on?", err=True))):
        return ["the audit refuses earlier commits; put them right, or run this again with --move-since"]
    project.edit(POLICY, partial(_with_since, commit=str(steps[-1].commit)))
    return []


def _refused_steps(project: Project) -> list[Finding]:
    """Of the default branch, and only those that audit.since can excuse."""
    audit = Audit(project.repo)
    scope.automatic(audit, with_history=True)
    own = project.head if audit.heard else None
    return [f for f in audit.findings if f.blocks and not f.rule.guards_policy and f.commit != own]


def _with_since(data: bytes, commit: str) -> bytes:
    editor = Editor(data)
    start = next((at for at, line in enumerate(editor.lines) if re.match(r"(?i)[\"']?audit[\"']? *:", line)), None)
    setting = f'audit:\n  since: "{commit}"'
    if start is None:
        editor.append_block(len(editor.lines), setting)
    else:  # `since` is all that it can hold
        below = takewhile(lambda line: line.startswith((" ", "\t")), editor.lines[start + 1 :])
        editor.replace(start, start + 1 + len(list(below)), setting)
    if parse_policy(editor.data()) != parse_policy(data) | {"since": commit}:
        raise BadFile("is written in a way that we cannot edit", f"set audit.since to {commit} by hand")
    return editor.data()


def _fill_ledger(project: Project) -> list[str]:
    """Earlier deploys and rollbacks may lie on one branch of one clone. In the ledger, every clone knows of them."""
    keeper = Keeper(project.repo)
    try:
        keeper.sync()
        strays = keeper.read().strays()
        if strays and not keeper.claim(
            {path: data for receipt in strays for path, data in files_of(receipt).items()}, {}
        ):
            raise GateError("the ledger has moved")
    except GateError as error:
        return [f"earlier deploys are not in the ledger yet, so run this again: {error}"]
    return [f"{count(len(strays), 'earlier receipt')} copied to the branch {BRANCH}"] * bool(strays)


def _next(project: Project) -> Fix | None:
    commit = ("git", "commit", "-m", f"chore: upgrade bencium-gates to {__version__}")
    if not project.repo.staged(project.head).deltas:
        return None
    if refuses(pending.staged_findings(project)):
        return Fix("read `git diff --cached`; then a person says yes to it", then(ours("waive", _TITLE), commit))
    return Fix("", commit)
