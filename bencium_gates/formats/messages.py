"""What a commit message says to the gates.

Lines are matched anywhere, because git's trailer parser misses the places where agents and squash merges put them.
"""

import re

_SCISSORS = "------------------------ >8 ------------------------"


def without_diff(message: str) -> str:
    """`git commit -v` appends one below the scissors."""
    return message.partition(_SCISSORS)[0]


def citations(message: str) -> list[str]:
    """The ids on `Decision: <id>` lines. A single word with a digit is an id; anything else is prose."""
    cited = []
    for line in without_diff(message).lstrip("\ufeff").splitlines():
        label, _, rest = line.partition(":")
        words = rest.split()
        if label.strip(" \t*-").lower() == "decision" and len(words) == 1 and any(map(str.isdigit, words[0])):
            cited.append(words[0].strip("`.,;#*[]()"))
    return cited


def reverted_commits(message: str) -> list[str]:
    return re.findall(r"(?i)This reverts\s+commit\s+([0-9a-f]{7,64})\b", without_diff(message))


def speaks_of_reverting(message: str) -> bool:
    return re.search(r"(?i)\brevert", message.partition("\n")[0]) is not None


def reverted_subjects(message: str) -> list[str]:
    """A squash lists its commits' subjects as bullets."""
    return re.findall(r'(?m)^(?:\* )?Revert "(.+)"', without_diff(message))
