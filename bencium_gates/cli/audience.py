"""Help is written for a person. An agent may not give a yes, so it is told to ask for one."""

from bencium_gates.core.fix import US, Command, Fix, Help, ours
from bencium_gates.hosts.agents import current_agent

REQUEST = Fix("or, if nobody is there, ask for their yes and go on meanwhile", ours("request", "<why>"))


def for_reader(help: Help) -> Help:
    if not current_agent():
        return help
    fixes = [line for line in help if isinstance(line, Fix)]
    can_wait = REQUEST not in fixes and any(map(_can_wait, fixes))
    return (*(_for_an_agent(line) if isinstance(line, Fix) else line for line in help), *[REQUEST] * can_wait)


def _can_wait(fix: Fix) -> bool:
    return _verb(fix.command) in ("approve", "waive") and {"--for", "--deploy"}.isdisjoint(fix.command)


def _for_an_agent(fix: Fix) -> Fix:
    why = fix.why or "ask a person"
    if _verb(fix.command) == "approve" and "--by" not in fix.command:
        return Fix(f"{why}; only after their yes", (*fix.command, "--by", "<their name>"))
    if _verb(fix.command) in ("waive", "resume"):
        return Fix(f"{why}; stop, as only a person may run or confirm this", fix.command)
    return fix


def _verb(command: Command) -> str | None:
    """Of the last command in a chain, if that is ours."""
    starts = [at for at, word in enumerate(command[:-1]) if word is US]
    return command[starts[-1] + 1] if starts and "&&" not in command[starts[-1] :] else None
