"""Finds our calls in a hook's or a job's script."""

import re
from collections.abc import Iterator

from bencium_gates.hosts.wiring import HEEDLESS, Wiring
from bencium_gates.readers.scripts.shell import statements

_CALL = re.compile(
    r"""bencium[-_]gates[)"']* +(hook +[a-z-]+|audit|replay(?! --needed)|deploy-gate|deploy(?!.*--record))"""
    r"""(?![\w-])(.*)"""
)
_INSTALL = re.compile(r"""git\+([a-z]+://[^\s"']+)@([^\s"'@]+)""")
_OFF = re.compile(r"(?i)(allow_failure|skip): *true")
_ONLY_SAYS = re.compile(r"[\s-]*(echo|:|true) ")


def wiring_of_text(path: str, data: bytes) -> Wiring:
    """Of a script, or of YAML that holds one under each top-level key."""
    wiring, text = Wiring(), data.decode(errors="replace")
    for script in re.split(r"\n(?=[\w.])", text) if path.endswith((".yml", ".yaml")) else [text]:
        wiring.guards |= read_script(script, wiring)
    return wiring


def read_script(script: str, wiring: Wiring) -> set[str]:
    """The gates that it calls. Its pins, options and holes go into `wiring`."""
    gates: set[str] = set()
    switches = set()
    for line in _code_lines(script):
        if (install := _INSTALL.search(line)) and "bencium" in line:
            wiring.pins[install[1]] = install[2]
        if _OFF.fullmatch(line) or (line in ("exit 0", "set +e") and not gates):
            switches.add(line)
        if (call := _CALL.search(line)) and not _ONLY_SAYS.match(line):
            gates |= _read_call(" ".join(call[1].split()), call[2], script, wiring)
    wiring.holes |= switches if gates else set()
    return gates


def _code_lines(script: str) -> list[str]:
    lines = (line.partition(" #")[0].strip() for line in script.splitlines())
    return [line for line in lines if not line.startswith("#")]


def _read_call(verb: str, rest: str, script: str, wiring: Wiring) -> set[str]:
    wiring.guards.update(f"{verb} {flag}" for flag in ("--rerun", "--allowed-signers") if flag in rest)
    if any(f" {verb} " in f" {command} " for command in _heedless(script)):
        wiring.holes.add(f"{HEEDLESS}{verb}{rest}")
    elif re.search(r"--allow-override|--help", rest) or (verb in ("audit", "replay") and re.match(r" +[^-\s]", rest)):
        wiring.holes.add(f"{verb}{rest}")
    return {"audit", "deploy-gate"} if verb == "deploy" else {verb}


def _heedless(script: str) -> Iterator[str]:
    """The commands on our lines after which the shell may go on though they fail, those in quotes too."""
    for statement in statements(script):
        if statement.heedless and _CALL.search(statement.line):
            yield " ".join(statement.words)
        for quoted in filter(_CALL.search, statement.words):
            yield from _heedless(quoted)
