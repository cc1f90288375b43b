"""Detached signatures, through ssh-keygen. Each receipt kind has a namespace, so a key can be given one role."""

import binascii
import os
import re
import subprocess
import time
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bencium_gates.core.errors import GateError


def _keygen(*args: str, message: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        # ssh-keygen reads a time without a zone as local time.
        environment = {**os.environ, "TZ": "UTC"}
        return subprocess.run(["ssh-keygen", "-Y", *args], input=message, capture_output=True, env=environment)
    except FileNotFoundError:
        raise GateError("ssh-keygen is not on PATH, and signatures need it", "install OpenSSH 8.7 or later") from None


def sign(message: bytes, kind: str, key: str) -> bytes:
    """`key` is a file or, as git's user.signingKey may be, a public key that an agent holds."""
    with TemporaryDirectory() as folder:
        key_file = os.path.expanduser(key)
        if key.startswith(("key::", "ssh-")) and not os.path.exists(key):
            key_file = f"{folder}/key.pub"
            Path(key_file).write_text(key.removeprefix("key::"))
        result = _keygen("sign", "-q", "-f", key_file, "-n", f"bencium-gates-{kind}", message=message)
    if result.returncode:
        raise GateError(f"cannot sign with this key: {result.stderr.decode(errors='replace').strip()}", path=key)
    return result.stdout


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
