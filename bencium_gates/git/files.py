"""Writing to a work tree: whole or not at all, never through a link, one command at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bencium_gates.core.errors import GateError
from bencium_gates.git.locks import holding

_is_locked = False
# Inside `together`: each file that was touched, with its bytes and mode from before if it had any.
_before: dict[str, tuple[bytes, int] | None] | None = None


@contextmanager
def locked(wait: bool = True) -> Iterator[None]:
    """Hold the work tree for a read-change-write."""
    global _is_locked
    if _is_locked:
        yield
        return
    with holding(".", wait) as _is_locked:
        if not _is_locked:
            raise GateError("another command of ours is writing to this work tree")
        try:
            yield
        finally:
            _is_locked = False


@contextmanager
def together() -> Iterator[None]:
    """Hold the work tree, and put back what was written if the block fails. Its command can then be run again."""
    global _before
    if _before is not None:  # the outer block answers for it
        yield
        return
    with locked():
        _before = {}
        try:
            yield
        except BaseException as error:
            touched, _before = _before, None
            if touched and _put_back(touched) and isinstance(error, GateError):
                error.help = ("nothing was changed; run the command again once that is mended",)
            raise
        finally:
            _before = None


def settle() -> None:
    """What was written so far stays, whatever follows."""
    if _before:
        _before.clear()


def _remember(target: str) -> None:
    if _before is not None and target not in _before:
        file = Path(target)
        _before[target] = (file.read_bytes(), file.stat().st_mode) if file.is_file() else None


def _put_back(touched: dict[str, tuple[bytes, int] | None]) -> bool:
    """Last first, and no further than the first failure: a text that was moved is then still in its new place."""
    with suppress(OSError, GateError):
        for target, was in reversed(touched.items()):
            file = Path(target)
            if was is None and file.is_file():
                file.unlink()
            elif was and not (file.is_file() and file.read_bytes() == was[0]):
                write(target, was[0], root=os.path.dirname(target))
                file.chmod(was[1])
        return True
    return False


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
        _remember(target)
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
    target = check_writable(path)
    _remember(target)
    os.unlink(target)
