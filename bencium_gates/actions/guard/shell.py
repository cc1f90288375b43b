"""An agent is about to run a command line."""

import os
import re
from collections.abc import Iterable, Iterator

from bencium_gates.actions.guard.place import key_of, project_around, refusal
from bencium_gates.actions.work import tickets
from bencium_gates.core.errors import BadFile, Refusal
from bencium_gates.core.fix import NAME, Command, Fix, ours
from bencium_gates.formats.config import Config, read_config
from bencium_gates.formats.environments import for_environment
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.agents.agent import Agent, Event, Json
from bencium_gates.hosts.agents.edits import Edit, Swap, in_patch
from bencium_gates.readers.scripts.calls import Call, HereDocument, calls
from bencium_gates.readers.scripts.shipping import ships

_NEED_A_YES = ("approve", "waive", "resume")
_LONGEST_LINE = 1_000_000


def handle(agent: Agent, event: Event) -> Json | None:
    line = list(calls(event.command[:_LONGEST_LINE], event.folder))
    for repo, own in _by_project(event.folder, line):
        tickets.void(repo.git_dir, key_of(event.speaker))
        if reason := _objection_to_shipping(repo, own):
            return agent.deny(reason)
    for number, call in enumerate(line):
        if reason := _objection_to_edits(call) or _objection_to_git(agent, line, number):
            return agent.deny(reason)
        if arguments := _asking_for_a_yes(call):
            from bencium_gates.actions.guard import asking

            if reply := asking.reply(agent, event, call, arguments, is_alone=len(line) == 1):
                return reply
    return None


def _by_project(folder: str, line: list[Call]) -> Iterator[tuple[Repository, list[Call]]]:
    roots = {place: project_around(place) for place in {folder, *(call.folder for call in line)}}
    for root in sorted(set(filter(None, roots.values()))):
        os.chdir(root)
        yield Repository(cached=True), [call for call in line if roots[call.folder] == root]


def _objection_to_shipping(repo: Repository, line: list[Call]) -> str | None:
    """The committed commands, as those are what `deploy` and `rollback` run. One may extend another."""
    try:
        config = read_config(repo.tree(repo.head()))
    except BadFile:
        return None  # it names no command, and the rest of the line is still to be judged
    for verb, command, way in sorted(_configured(config), key=lambda one: -len(one[1])):
        if ships(line, command, os.getcwd()):
            problem = f"this is the project's {verb} command; run by itself, it would meet no gate and leave no record"
            return refusal(Refusal(problem, Fix(f"only if the user asked for a {verb}", way)))
    return None


def _configured(config: Config) -> Iterator[tuple[str, str, Command]]:
    for name, environment in config.environments.items():
        ways = (("deploy", environment.cmd, ()), ("rollback", environment.rollback, ("<why>", "--yes")))
        for verb, command, more in ways:
            if command:
                yield verb, re.sub(r"\$\{?DEPLOY_ENV\b\}?", name, command), ours(verb, *more, *for_environment(name))


def _objection_to_edits(call: Call) -> str | None:
    if not (edits := list(_edits_in(call))):
        return None
    from bencium_gates.actions.guard.edit import objection

    return objection(call.folder, edits)


def _edits_in(call: Call) -> Iterable[Edit]:
    """Only those whose text is in the command line."""
    document = call.input
    if call.program in ("apply_patch", "applypatch"):
        return in_patch(document.text if document else "".join(call.words[1:]))
    return _copies(call, document) if document and call.program in ("cat", "tee") else ()


def _copies(call: Call, document: HereDocument) -> Iterator[Edit]:
    paths, appends = [document.target or ""], document.appends
    if call.program == "tee":
        paths, appends = call.words[1:], "-a" in call.words
    for path in paths:
        if re.fullmatch(r"[^$-][^$]*", path):  # no option, and no variable
            yield Edit(path, [Swap("", document.text)], None if appends else document.text)


def _objection_to_git(agent: Agent, line: list[Call], number: int) -> str | None:
    call = line[number]
    if call.program != "git" or {"commit", "push"}.isdisjoint(call.words):
        return None
    from bencium_gates.actions.guard.unhooked import objection

    return objection(line[:number], call, agent.runs_git_hooks)


def _asking_for_a_yes(call: Call) -> list[str] | None:
    """Our arguments, if this is one of the verbs that record a person's word."""
    is_module = call.program.startswith("python") and "bencium_gates" in call.words
    if call.program != NAME and not is_module:
        return None
    arguments = call.words[call.words.index("bencium_gates") + 1 if is_module else 1 :]
    return arguments if arguments and arguments[0] in _NEED_A_YES else None
