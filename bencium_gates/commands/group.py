"""The command line. A verb's module is imported only when it is run."""

from __future__ import annotations

from importlib import import_module

import click

from bencium_gates import __version__
from bencium_gates.model import GateError

SECTIONS = {
    "Set up": ("init", "install", "uninstall", "doctor", "completion"),
    "Plan and build": ("status", "next", "approve", "red", "done", "decide", "waive", "phase", "loop"),
    "Prove and ship": ("verify", "audit", "deploy-gate", "deploy", "smoke", "rollback", "push-receipts", "report"),
    "Remember": ("context", "handoff", "feature", "promote", "retro"),
    "For git": ("hook",),
}


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [verb for verbs in SECTIONS.values() for verb in verbs]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        if cmd_name == "hook":
            return _hook
        command: click.Command = import_module(f"bencium_gates.commands.{cmd_name.replace('-', '_')}").command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, verbs in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, verb) for verb in verbs))
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:13}", command.get_short_help_str(120)) for command in commands])


@click.command("hook")
@click.argument("name", type=click.Choice(["pre-commit", "prepare-commit-msg", "commit-msg", "pre-push"]))
@click.argument("args", nargs=-1)
def _hook(name: str, args: tuple[str, ...]) -> int:
    """Run the gates of one git hook, with the arguments that git gave it."""
    from bencium_gates.commands.hook import run_hook

    return run_hook(name, list(args))


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="bencium-gates")
def group() -> None:
    """Plan, decision and deploy gates in git and CI, for every coding agent and every person.

    Start with `init`. After that, `status` always names the next command.

    Exit codes: 0 passed, 1 refused or failed, 2 could not decide.
    """


def run_command(args: list[str]) -> int:
    try:
        return int(group.main(args or ["--help"], prog_name="bencium-gates", standalone_mode=False) or 0)
    except click.UsageError as error:
        raise GateError(error.format_message(), f"{error.ctx.command_path} --help" if error.ctx else "") from None
    except click.Abort:
        raise KeyboardInterrupt from None
