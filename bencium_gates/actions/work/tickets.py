"""The proof of a yes at an agent's permission prompt.

The guard is told nothing of the answer. So it puts a secret into the command that the prompt asks about, and keeps
only a hash of that secret and of the question. After a no, that command never runs, and the secret is gone with it.
An agent may have logged it, so the hash goes too, before that agent's next command runs.
"""

import os
from contextlib import suppress

from bencium_gates.formats.text import sha256
from bencium_gates.git.cache import jot

VARIABLE = "BENCIUM_GATES_YES"


def issue(git_dir: str, speaker: str, seal: str) -> str:
    token = f"{speaker}.{os.urandom(12).hex()}"
    jot(_path(git_dir, speaker), _hash(token, seal))
    return token


def redeem(git_dir: str, token: str, seal: str) -> bool:
    """A ticket is spent by any use, even for another question."""
    path = _path(git_dir, os.path.basename(token.partition(".")[0]))
    try:
        with open(path, "rb") as file:
            os.unlink(path)  # of two at once, only one gets past this
            return file.read() == _hash(token, seal)
    except OSError:
        return False


def void(git_dir: str, speaker: str) -> None:
    with suppress(OSError):
        os.unlink(_path(git_dir, speaker))


def _path(git_dir: str, speaker: str) -> str:
    return f"{git_dir}/bencium-gates/asked-{speaker}"


def _hash(token: str, seal: str) -> bytes:
    return sha256(os.fsencode(f"{token} {seal}")).encode()
