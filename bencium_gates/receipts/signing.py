"""Detached signatures, through ssh-keygen. Each receipt kind has a namespace, so a key can be given one role."""

import binascii
import os
import re
import shlex
import subprocess
import time
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bencium_gates.core.errors import GateError
from bencium_gates.git import settings

_LITERAL = ("key::", "ssh-", "sk-", "ecdsa-")  # how a public key starts


def _keygen(*args: str, message: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        # ssh-keygen reads a time without a zone as local time.
        environment = {**os.environ, "TZ": "UTC"}
        return subprocess.run(["ssh-keygen", "-Y", *args], input=message, capture_output=True, env=environment)
    except FileNotFoundError:
        raise GateError("ssh-keygen is not on PATH, and signatures need it", "install OpenSSH 8.7 or later") from None


def own_key() -> str | None:
    """The SSH key with which git would sign a commit."""
    if settings.get("gpg.format") != "ssh":
        return None
    key, command = settings.get("user.signingKey"), settings.get("gpg.ssh.defaultKeyCommand")
    if key or not command:
        return key
    listed = _run_for_the_user(shlex.split(command), "gpg.ssh.defaultKeyCommand")
    first = os.fsdecode(listed.stdout).partition("\n")[0].strip()
    if listed.returncode or not first.startswith(_LITERAL):
        raise GateError(f"git's gpg.ssh.defaultKeyCommand names no key{_said(listed)}")
    return first


def sign(message: bytes, kind: str, key: str) -> bytes:
    """`key` is a file or, as git's user.signingKey may be, a public key that an agent holds.

    The message is a file, as it is when git signs: other programs expect that, and a passphrase needs the terminal.
    """
    program = settings.get("gpg.ssh.program", "--type=path")
    with TemporaryDirectory() as folder:
        key_file, receipt, signature = os.path.expanduser(key), Path(folder, "receipt"), Path(folder, "receipt.sig")
        if key.startswith(_LITERAL) and not os.path.exists(key):
            key_file = f"{folder}/key.pub"
            Path(key_file).write_text(key.removeprefix("key::"))
        receipt.write_bytes(message)
        options = ["-n", f"bencium-gates-{kind}", "-f", key_file, *([] if program else ["-q"])]
        result = _run_for_the_user([program or "ssh-keygen", "-Y", "sign", *options, str(receipt)], "signing")
        if result.returncode or not signature.exists():
            raise GateError(f"cannot sign with this key{_said(result)}", path=key)
        return signature.read_bytes()


def _run_for_the_user(command: list[str], purpose: str) -> subprocess.CompletedProcess[bytes]:
    """A hardware key asks for its touch on standard error, so a terminal must get that at once."""
    try:
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=None if os.isatty(2) else subprocess.PIPE)
    except FileNotFoundError:
        raise GateError(f"{command[0]} is not on PATH, and {purpose} needs it", "install it") from None


def _said(result: subprocess.CompletedProcess[bytes]) -> str:
    return f": {result.stderr.decode(errors='replace').strip()}" if result.stderr else ""


def verified_signer(message: bytes, signature: bytes, kind: str, signers: bytes, at: float | None) -> str | None:
    when = [] if at is None else [f"-Overify-time={time.strftime('%Y%m%d%H%M%S', time.gmtime(at))}"]
    signers = signers.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    with TemporaryDirectory() as folder:
        Path(folder, "signers").write_bytes(signers)
        Path(folder, "signature").write_bytes(signature.replace(b"\r\n", b"\n"))
        files = ("-f", f"{folder}/signers", "-s", f"{folder}/signature", *when)
        for principal in _candidates(signers, signature, files):
            if not _keygen(
                "verify", *files, "-I", principal, "-n", f"bencium-gates-{kind}", message=message
            ).returncode:
                return principal
    return None


def _candidates(signers: bytes, signature: bytes, files: tuple[str, ...]) -> Iterator[str]:
    """Who might have signed; only `verify` decides.

    find-principals costs a process and stops at the first line with the key, so lines that hold the key come first.
    """
    with suppress(binascii.Error):
        signed = b64decode(b"".join(line for line in signature.splitlines() if not line.startswith(b"-")))
        for names, key in re.findall(rb"(?m)^[ \t]*([^#\s]\S*)[ \t].*?[ \t](AAAA\S+)", signers):
            if b64decode(key) in signed:
                yield from os.fsdecode(names).split(",")
    yield from os.fsdecode(_keygen("find-principals", *files).stdout).splitlines()
