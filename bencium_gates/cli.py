"""Dispatch, and the one error boundary."""

from __future__ import annotations

import gc
import os
import sys

from bencium_gates.model import GateError


def main() -> None:
    args = sys.argv[1:]
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8":
        # Names and digests must not depend on the locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "bencium_gates", *args])
    if args[:1] == ["hook"] and len(args) > 1 and not {"--help", "-h"} & set(args):
        gc.set_threshold(50_000)  # a commit hook ends before any garbage matters
        code = _guarded(args, is_hook=True)
        sys.stderr.flush()
        os._exit(code)  # a hook has nothing to clean up, and Python's orderly exit is a tenth of its time
    sys.exit(_guarded(args, is_hook=False))


def _guarded(args: list[str], is_hook: bool) -> int:
    try:
        if os.name != "posix":
            raise GateError("bencium-gates needs Linux or macOS", "on Windows, use WSL")
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        if is_hook:
            from bencium_gates.commands.hook import run_hook

            return run_hook(args[1], args[2:])
        from bencium_gates.commands.group import run_command

        return run_command(args)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return GateError.exit_code
    except KeyboardInterrupt:
        return _report(GateError("interrupted"), args)
    except GateError as error:
        return _report(error, args)
    except OSError as error:
        return _report(GateError(error.strerror or str(error), path=os.fsdecode(error.filename or "")), args)
    except Exception as error:
        if os.environ.get("BENCIUM_GATES_DEBUG"):
            raise
        return _report(GateError(f"internal error: {error!r}", "set BENCIUM_GATES_DEBUG=1 for a traceback"), args)


def _report(error: GateError, args: list[str]) -> int:
    from bencium_gates.output.terminal import labelled, printable, runnable, say_json, tell

    tell(f"error: {printable(error.path)}: {error.message}" if error.path else f"error: {error.message}")
    tell(labelled("help", error.help))
    if "--json" in args[: args.index("--") if "--" in args else None]:
        details = {"path": error.path or None, "message": error.message, "help": runnable(error.help)}
        say_json({"result": "refused" if error.exit_code == 1 else "error", "error": details, "findings": []})
    return error.exit_code
