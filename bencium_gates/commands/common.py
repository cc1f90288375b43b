"""What the verbs share: their options, and one way to report."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import click

from bencium_gates.harness.text import tidy
from bencium_gates.model import MAX_FILE_BYTES, BadFile, check_size
from bencium_gates.output.terminal import labelled, say, say_json
from bencium_gates.repo.disk import read_file

FILE = click.Path(dir_okay=False, resolve_path=True, allow_dash=True)

commit_option = click.option("--commit", is_flag=True, help="Commit what this command writes, and nothing else.")
key_option = click.option("--key", type=FILE, help="SSH key to sign the receipt with. [default: git's signing key]")
by_option = click.option("--by", metavar="NAME", help="Without a terminal: the person whose word is being relayed.")
jobs_option = click.option("--jobs", type=click.IntRange(1), default=1, metavar="N", help="Run N commands at once.")
evidence_option = click.option("--evidence", type=FILE, help="JSON that attests rows with no command; - is stdin.")
override_option = click.option("--allow-override", is_flag=True, help="Honour an emergency `waive --deploy`.")
signers_option = click.option("--allowed-signers", type=FILE, help="Trust these keys, not the repository's own.")


class Outcome(NamedTuple):
    text: str
    data: Mapping[str, Any]
    passed: bool = True
    next: str = ""


def verb(function: Callable[..., Outcome]) -> click.Command:
    """Make a command of a function that returns an Outcome, and give it --json."""

    @functools.wraps(function)
    def run(as_json: bool, **options: Any) -> int:
        outcome = function(**options)
        if as_json:
            say_json({"result": "passed" if outcome.passed else "failed", **outcome.data})
        else:
            say("\n".join(filter(None, (outcome.text, labelled("next", outcome.next)))))
        return int(not outcome.passed)

    command = click.command()(run)
    command.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON document."))
    return command


def words(_: click.Context, __: click.Parameter, value: str | None) -> str | None:
    """A title or a reason: one line, and not blank."""
    if value is not None and not tidy(value):
        raise click.BadParameter("it is blank")
    return value and tidy(value.encode(errors="replace").decode())


def read_input(path: str) -> bytes:
    if path != "-":
        return read_file(path)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    check_size(len(data), "standard input")
    return data


def outside_signers(path: str | None) -> bytes | None:
    from bencium_gates.evidence.trust import holds_a_key

    signers = read_input(path) if path else None
    if signers is not None and not holds_a_key(signers):
        raise BadFile("holds no key", path=path or "")
    return signers
