"""Bounds the time and memory that reading one file may take."""

import sys
import time

MAX_SECONDS = 2.0  # and as many again for each 4 MB that are done; recovery from errors can be quadratic
MAX_MEGABYTES = 900
TOO_DEEP = "it is nested too deeply"


class UnreadableError(Exception):
    """Its text says why."""


class Allowance:
    def __init__(self) -> None:
        self._start = time.process_time()
        self._megabytes = max(MAX_MEGABYTES, _peak_megabytes() + 16)  # an earlier file may have raised the peak

    def check(self, done: int) -> None:
        if reason := self.exceeded(done):
            raise UnreadableError(reason)

    def exceeded(self, done: int) -> str:
        """Why the work must stop, if it must, with `done` bytes behind it."""
        if time.process_time() - self._start >= MAX_SECONDS * (1 + done / 4e6):
            return "it takes too long to read"
        return "it takes too much memory to read" if _peak_megabytes() > self._megabytes else ""


def _peak_megabytes() -> float:
    if sys.platform == "win32":  # where only the time is bounded
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
