"""Live progress while commands run: a spinner on a terminal, plain lines in a log."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from bencium_gates.cli.terminal import tell
from bencium_gates.core.text import printable

if TYPE_CHECKING:
    from rich.status import Status

_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Progress:
    def __init__(self) -> None:
        self._spinner: Status | None = None

    def started(self, label: str) -> None:
        if not sys.stderr.isatty():
            tell(f"  running {printable(label)}")

    def running(self, jobs: Sequence[tuple[str, float, str]]) -> None:
        """Each job's label, its seconds so far and its latest output."""
        if not sys.stderr.isatty():
            return
        from rich.console import Console
        from rich.text import Text

        lines = (f"{label} ({seconds:.0f}s) {_plain(output)[-1]}" for label, seconds, output in jobs)
        text = Text("\n".join(map(printable, lines)), no_wrap=True, overflow="ellipsis")
        if self._spinner is None:
            self._spinner = Console(stderr=True).status(text)
        with suppress(OSError):
            self._spinner.start()
            self._spinner.update(text)

    def finished(self, label: str, outcome: str, seconds: float, output: str) -> None:
        if self._spinner:
            with suppress(OSError):  # the terminal has closed
                self._spinner.stop()
            self._spinner = None
        tell(f"  {outcome}: {printable(label)} ({seconds:.1f}s)")
        if output.strip():
            tell("\n".join(f"    | {line}" for line in _plain(output)))


def _plain(output: str) -> list[str]:
    """The lines as a terminal would leave them: no colours, and only the last redraw of a progress bar."""
    return [line.rstrip("\r").rpartition("\r")[2] for line in _COLOURS.sub("", output).rstrip().split("\n")]
