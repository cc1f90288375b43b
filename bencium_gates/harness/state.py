""".harness/state: the phase and the task of one work tree, as key=value lines."""

from __future__ import annotations

from bencium_gates.harness.paths import STATE
from bencium_gates.harness.text import decode
from bencium_gates.model import BadFile, Tree

PHASES = ("roadmap", "prototype", "plan", "build", "test", "deploy", "smoke", "reflect")
CLOSED_PHASES = ("plan", "prototype")  # in which source cannot be committed
_HELP = f"bencium-gates phase <{'|'.join(PHASES)}>"


def parse_state(data: bytes) -> dict[str, str]:
    state: dict[str, str] = {}
    for number, line in enumerate(decode(data).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        key, equals, value = line.partition("=")
        key, value = key.strip().lower(), value.strip().strip("\"'")
        if not equals:
            raise BadFile(f"line {number} is not key=value: {line.strip()!r:.80}", _HELP)
        if key == "phase":
            value = value.lower()
            if value not in PHASES:
                raise BadFile(f"line {number}: unknown phase {value!r:.80}", _HELP)
            if state.get(key, value) != value:
                raise BadFile(f"line {number}: the phase is set twice, to {state[key]} and {value}", _HELP)
        state[key] = value
    if state and "phase" not in state:
        raise BadFile("has no phase= line", _HELP)
    return state


def read_state(*trees: Tree) -> dict[str, str]:
    """From the first tree that has the file."""
    for tree in trees:
        state = tree.parsed(STATE, parse_state)
        if state is not None:
            return state
    return {}


def render_state(state: dict[str, str]) -> str:
    return "".join(f"{key}={value}\n" for key, value in state.items())
