"""The options that verbs share, and the reading of what they name."""

import sys

import click

from bencium_gates.core.errors import MAX_FILE_BYTES, BadFile, check_size
from bencium_gates.formats.environments import PRODUCTION
from bencium_gates.formats.text import tidy
from bencium_gates.git import settings
from bencium_gates.git.disk import read_file
from bencium_gates.receipts.trust import holds_a_key

FILE = click.Path(dir_okay=False, resolve_path=True, allow_dash=True)

plan_argument = click.argument("name", required=False, metavar="[PLAN]")
commit_option = click.option("--commit", is_flag=True, help="Commit what this command writes, and nothing else.")
key_option = click.option("--key", type=FILE, help="SSH key to sign the receipt with. [default: git's signing key]")
by_option = click.option("--by", metavar="NAME", help="Without a terminal: the person whose word is being relayed.")
jobs_option = click.option("--jobs", type=click.IntRange(1), default=1, metavar="N", help="Run N commands at once.")
evidence_option = click.option("--evidence", type=FILE, help="JSON that attests rows with no command; - is stdin.")
override_option = click.option("--allow-override", is_flag=True, help="Honour an emergency `waive --deploy`.")
env_option = click.option("--env", default=PRODUCTION, show_default=True, metavar="NAME", help="The environment.")
offline_option = click.option(
    "--offline", is_flag=True, help="Go by the last copy of the ledger, and queue new entries."
)
signers_option = click.option("--allowed-signers", type=FILE, help="Trust these keys, not the repository's own.")


def words(_: object, __: object, value: str | None) -> str | None:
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
    signers = read_input(path) if path else settings.own_signers()
    if signers is not None and not holds_a_key(signers):
        raise BadFile("holds no key", path=path or settings.OWN_SIGNERS)
    return signers
