"""Which project a path lies in, and what the guard tells an agent there."""

import os
from binascii import crc32
from collections.abc import Iterable

from bencium_gates.core.errors import GateError
from bencium_gates.core.finding import Finding, Occasion
from bencium_gates.git.repository import SWAP_JOURNAL


def project_around(path: str) -> str | None:
    """The root of its work tree, if that has adopted us and no replay has swapped its files."""
    while not os.path.lexists(f"{path}/.git"):
        if path == (path := os.path.dirname(path)):
            return None
    return path if os.path.isdir(f"{path}/.harness") and not os.path.lexists(f"{path}/{SWAP_JOURNAL}") else None


def move_into(folder: str) -> bool:
    """False outside a project."""
    root = project_around(folder)
    if root:
        os.chdir(root)
    return bool(root)


def key_of(*names: str) -> str:
    return f"{crc32(' '.join(names).encode(errors='replace')):08x}"


def worded(findings: Iterable[Finding], notes: Iterable[str] = ()) -> str:
    from bencium_gates.cli.findings import as_text  # which a call that passes never needs

    return as_text((finding for finding in findings if finding.stands), notes)


def advised(findings: Iterable[Finding]) -> list[Finding]:
    return [finding.advised(Occasion()) for finding in findings]


def refusal(error: GateError) -> str:
    from bencium_gates.cli.terminal import labelled
    from bencium_gates.core.text import inert, joined

    return inert(joined(f"error: {error}", labelled("help", error.help)))
