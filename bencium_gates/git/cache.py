"""Parse results kept under the git directory. Losing or damaging them changes only the time a hook takes."""

import marshal
import os
from binascii import crc32
from contextlib import suppress
from typing import Any

from bencium_gates import __version__


class Cache:
    def __init__(self, git_dir: str) -> None:
        self.folder = f"{git_dir}/bencium-gates/cache"
        # Two revisions of the program can share a version number; the time of installation tells them apart.
        self._build = f"{__version__}-{int(os.stat(__file__).st_mtime)}"

    def _path(self, key: str) -> str:
        return f"{self.folder}/{self._build}-{key}"

    def get(self, key: str) -> Any:
        try:
            with open(self._path(key), "rb") as file:
                checksum, payload = file.read(4), file.read()
        except OSError:
            return None
        return marshal.loads(payload) if checksum == _checksum(key, payload) else None

    def put(self, key: str, value: Any) -> None:
        payload = marshal.dumps(value)
        jot(self._path(key), _checksum(key, payload) + payload)  # a reader that meets half of it sees a wrong sum


def jot(path: str, data: bytes) -> None:
    """Write a file that nothing depends on, if that is allowed, and never through a link."""
    with suppress(OSError):
        if os.path.realpath(path) == os.path.normpath(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)


def _checksum(key: str, payload: bytes) -> bytes:
    return crc32(key.encode() + payload).to_bytes(4)
