"""Dispatch, and the one error boundary."""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from bencium_gates.core.errors import GateError
from bencium_gates.core.registry import Registry

# Hooks do without click, which takes longer to import than they take to run.
_ENTRIES = Registry[Callable[[list[str]], int]]("bencium_gates", "enter", ("actions.hook", "cli.group"))


def main() -> None:
    args = sys.argv[1:]
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8":
        # Names and digests must not depend on the locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "bencium_gates", *args])
    gc.set_threshold(100_000)  # most of what we allocate is imports and parse results, which are never garbage
    code = _guarded(args)
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)  # every file is closed by now, and an orderly exit is a tenth of a short command's time


def _guarded(args: list[str]) -> int:
    try:
        return _dispatch(args)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return GateError.exit_code
    except (Exception, KeyboardInterrupt) as error:
        from bencium_gates.cli.terminal import report, tell

        if os.name != "posix" and args[:1] == ["hook"] and not isinstance(error, GateError | KeyboardInterrupt):
            # Nothing has been tested there, and a fault of ours must not keep a colleague from committing.
            tell(f"warning: bencium-gates could not judge this on Windows ({error!r}); CI will")
            return 0
        return report(_as_gate_error(error), as_json="--json" in args[: args.index("--") if "--" in args else None])


def _dispatch(args: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    is_hook = args[:1] == ["hook"] and len(args) > 1 and not {"--help", "-h"} & set(args)
    return _ENTRIES["actions.hook"](args[1:]) if is_hook else _ENTRIES["cli.group"](args)


def _as_gate_error(error: BaseException) -> GateError:
    if isinstance(error, GateError):
        return error
    if isinstance(error, KeyboardInterrupt):
        return GateError("interrupted")
    if isinstance(error, OSError):
        return GateError(error.strerror or str(error), path=os.fsdecode(error.filename or ""))
    if os.environ.get("BENCIUM_GATES_DEBUG"):
        raise error
    return GateError(f"internal error: {error!r}", "set BENCIUM_GATES_DEBUG=1 for a traceback")
