"""What a hook runner's configuration or a CI definition does with us."""

from typing import Any

HEEDLESS = "a failure ignored: "
_SWITCHES = ("set +e", "continue-on-error: true", "allow_failure: true", "if: false")


class Wiring:
    def __init__(self) -> None:
        self.guards: set[str] = set()  # losing one is a weakening
        self.holes: set[str] = set()  # and so is gaining one
        self.pins: dict[str, str] = {}  # where we come from, and at which revision
        self.waits: dict[str, set[str]] = {}  # job: the gates that must pass before it ends
        self.jobs: dict[str, dict[str, Any]] = {}
        self.is_by_hand_only = False

    def enforces(self, gate: str) -> bool:
        """A deploy may wait to be asked for; an audit may not."""
        ignores_failure = any(hole.startswith(HEEDLESS) or hole.lower() in _SWITCHES for hole in self.holes)
        return gate in self.guards and not ignores_failure and not (gate == "audit" and self.is_by_hand_only)
