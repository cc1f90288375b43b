"""Parse results kept under the git directory. Losing or damaging them changes only the time a hook takes."""

from __future__ import annotations

import marshal
import os

from bencium_gates import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
                stored = file.read()
        except OSError:
            return None
        return marshal.loads(stored[8:]) if stored[:8] == _checksum(key, stored[8:]) else None

    def put(self, key: str, value: Any) -> None:
        payload = marshal.dumps(value)
        try:
            if os.path.realpath(self.folder) == self.folder:
                os.makedirs(self.folder, exist_ok=True)
                # No rename is needed: a reader that meets half a file sees a wrong checksum.
                flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW
                with os.fdopen(os.open(self._path(key), flags, 0o666), "wb") as file:
                    file.write(_checksum(key, payload) + payload)
        except OSError:
            pass

    def take(self, key: str) -> Any:
        """Get a value that may be used only once."""
        value = self.get(key)
        try:
            os.unlink(self._path(key))
        except OSError:
            return None
        return value


def _checksum(key: str, payload: bytes) -> bytes:
    # The remainder by a large prime catches damage as a CRC does, and needs no import.
    return (int.from_bytes(key.encode() + payload) % 0xFFFF_FFFF_FFFF_FFC5).to_bytes(8)
