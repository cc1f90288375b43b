"""The verbs, as click knows them."""

from itertools import chain

import click

from bencium_gates import __version__
from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import NAME, run
from bencium_gates.core.hooks import HOOK_IDS
from bencium_gates.core.registry import Registry
from bencium_gates.hosts.token import token

SECTIONS = {
    "Set up": ("init", "upgrade", "install", "uninstall", "doctor", "completion"),
    "Plan and build": ("status", "next", "approve", "request", "red", "done", "decide", "waive", "phase", "loop"),
    "Prove and ship": (
        "verify",
        "replay",
        "audit",
        "deploy-gate",
        "deploy",
        "smoke",
        "rollback",
        "resume",
        "push-receipts",
        "recheck",
        "report",
    ),
    "Remember": ("context", "handoff", "feature", "promote", "retro"),
    "For git and agents": ("hook",),
}
VERBS = Registry[click.Command]("bencium_gates.actions", "command", chain(*SECTIONS.values()))


@click.command()
@click.argument("name", type=click.Choice([*HOOK_IDS.values(), "agent"]))
@click.argument("args", nargs=-1)
def _hook(name: str, args: tuple[str, ...]) -> None:
    """Run the gates of one git hook, with the arguments that git gave it.

    `hook agent NAME` is the guard: it reads a coding agent's hook payload, and answers in that agent's format.
    """
    raise click.UsageError("`hook` must be the first argument")  # in which case `main` does not come here


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command = _hook if cmd_name == "hook" else VERBS.get(cmd_name)
        if command:
            command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, verbs in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, verb) for verb in verbs))
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:13}", command.get_short_help_str(120)) for command in commands])


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name=NAME)
def group() -> None:
    """Plan, decision and deploy gates in git and CI, for every coding agent and every person.

    Start with `init`. After that, `status` always names the next command.

    Exit codes: 0 passed, 1 refused or failed, 2 could not decide.
    """


def enter(args: list[str]) -> int:
    token()  # before anything is started that could inherit it
    try:
        return int(group.main(args or ["--help"], prog_name=NAME, standalone_mode=False) or 0)
    except click.UsageError as error:
        verb = error.ctx.command_path.split()[1:] if error.ctx else []
        raise GateError(error.format_message(), run(*verb, "--help")) from None
    except click.Abort:
        raise KeyboardInterrupt from None
