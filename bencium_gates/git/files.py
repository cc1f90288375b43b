"""Writing to a work tree: whole or not at all, never through a link, one command at a time."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bencium_gates.core.errors import GateError

_lock_depth = 0


@contextmanager
def locked() -> Iterator[None]:
    """Hold the work tree for a read-change-write. The lock is on its root folder, so a kill leaves nothing behind."""
    global _lock_depth
    root = os.open(".", os.O_RDONLY)
    try:
        if not _lock_depth:
            fcntl.flock(root, fcntl.LOCK_EX)
        _lock_depth += 1
        try:
            yield
        finally:
            _lock_depth -= 1
    finally:
        os.close(root)


def check_writable(path: str, root: str = ".") -> str:
    base = os.path.realpath(root)
    target = os.path.normpath(os.path.join(base, path))
    if os.path.commonpath((base, target)) != base:
        raise GateError("is outside the repository; nothing was written to it", path=path)
    if os.path.realpath(target) != target:
        raise GateError("is, or is inside, a symbolic link; nothing was written to it", path=path)
    return target


def write(path: str, content: str | bytes, executable: bool = False, root: str = ".") -> None:
    target = check_writable(path, root)
    folder, name = os.path.split(target)
    draft = f"{folder}/.{name}.{os.getpid()}.tmp"
    try:
        os.makedirs(folder, exist_ok=True)
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if executable else 0o666), "wb") as file:
            file.write(os.fsencode(content))
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target) and not executable:
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except OSError as error:
        raise GateError(f"cannot be written: {error.strerror}", path=path) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


def remove(path: str) -> None:
    os.unlink(check_writable(path))
