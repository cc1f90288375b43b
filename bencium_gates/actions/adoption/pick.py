"""Something that `init` worked out, in a form that a person can check."""

from typing import NamedTuple


class Pick(NamedTuple):
    topic: str
    value: str
    why: str

    def __str__(self) -> str:
        return f"{self.topic}: {self.value} ({self.why})"
