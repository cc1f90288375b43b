""".harness/state: the phase and the task of one work tree, as key=value lines."""

from collections.abc import Iterator

from bencium_gates.core.errors import BadFile
from bencium_gates.core.fix import run
from bencium_gates.core.tree import Tree
from bencium_gates.formats.paths import STATE
from bencium_gates.formats.text import decode

PHASES = ("roadmap", "prototype", "plan", "build", "test", "deploy", "smoke", "reflect")
CLOSED_PHASES = ("plan", "prototype")  # in which source cannot be committed
_HELP = run("phase", f"<{'|'.join(PHASES)}>")


def parse_state(data: bytes) -> dict[str, str]:
    state: dict[str, str] = {}
    for number, key, value in _settings(decode(data)):
        if key == "phase" and value.lower() not in PHASES:
            raise BadFile(f"line {number}: unknown phase {value.lower()!r:.80}", _HELP)
        if key == "phase" and state.get(key, value.lower()) != value.lower():
            raise BadFile(f"line {number}: the phase is set twice, to {state[key]} and {value.lower()}", _HELP)
        state[key] = value.lower() if key == "phase" else value
    if state and "phase" not in state:
        raise BadFile("has no phase= line", _HELP)
    return state


def _settings(text: str) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith("#"):
            key, equals, value = line.partition("=")
            if not equals:
                raise BadFile(f"line {number} is not key=value: {line!r:.80}", _HELP)
            yield number, key.strip().lower(), value.strip().strip("\"'")


def read_state(tree: Tree) -> dict[str, str]:
    return tree.parsed(STATE, parse_state) or {}


def render_state(state: dict[str, str]) -> str:
    return "".join(f"{key}={value}\n" for key, value in state.items())
