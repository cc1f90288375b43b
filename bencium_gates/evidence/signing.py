"""Detached signatures, through ssh-keygen. Each receipt kind has a namespace, so a key can be given one role."""

from __future__ import annotations

import os
import subprocess
import time
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from bencium_gates.model import GateError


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


@lru_cache(maxsize=256)
def verified_signer(message: bytes, signature: bytes, kind: str, signers: bytes, at: float | None) -> str | None:
    when = [] if at is None else [f"-Overify-time={time.strftime('%Y%m%d%H%M%S', time.gmtime(at))}"]
    with TemporaryDirectory() as folder:
        Path(folder, "signers").write_bytes(signers.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n"))
        Path(folder, "signature").write_bytes(signature.replace(b"\r\n", b"\n"))
        files = ("-f", f"{folder}/signers", "-s", f"{folder}/signature", *when)
        # find-principals stops at the first line with the key, though a later line may be the one with this role.
        holders = os.fsdecode(_keygen("find-principals", *files).stdout).splitlines()
        lines = os.fsdecode(signers).removeprefix("\ufeff").splitlines() if holders else []
        others = (name for line in lines if line.strip()[:1] not in ("", "#") for name in line.split()[0].split(","))
        for principal in dict.fromkeys([*holders, *others]):
            if (
                _keygen("verify", *files, "-I", principal, "-n", f"bencium-gates-{kind}", message=message).returncode
                == 0
            ):
                return principal
    return None
