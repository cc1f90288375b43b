"""A lock on a folder. It dies with its process, so a kill leaves nothing behind."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def holding(folder: str, wait: bool) -> Iterator[bool]:
    """False if another process has it, and we were not to wait."""
    if sys.platform == "win32":  # which cannot lock a folder; each file is still replaced whole
        yield True
    else:
        import fcntl

        handle, is_ours = os.open(folder, os.O_RDONLY), True
        try:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                is_ours = False
            yield is_ours
        finally:
            os.close(handle)
