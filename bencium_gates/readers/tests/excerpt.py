"""Cuts the few tests around an edit out of a large file, so that a hook need not read the rest."""

from __future__ import annotations

_FIRST_LINES = ("def test", "async def test", "it(", "test(", "func Test", "#[test]", "@Test")


def excerpts(old: str, new: str) -> tuple[str, str] | None:
    """Both sides from the last test that starts before the edit to the end of the edited block, if there is one."""
    prefix = _common_length(old, new)
    suffix = _common_length(old[prefix:][::-1], new[prefix:][::-1])
    start = old.rfind("\n", 0, prefix) + 1
    while True:
        if start == 0:
            return None
        end_of_line, start = start - 1, old.rfind("\n", 0, start - 1) + 1
        line = old[start:end_of_line]
        if line.lstrip().startswith(_FIRST_LINES):
            break
    margin = line[: len(line) - len(line.lstrip())]
    kept = old[len(old) - suffix :].split("\n")
    length = len(kept[0])
    for line in kept[1:]:
        is_inside = line.startswith(margin) and line[len(margin) : len(margin) + 1] in " \t)]}"
        if line.strip() and not is_inside:
            break
        length += len(line) + 1
    cuts = old[start : len(old) - suffix + length], new[start : len(new) - suffix + length]
    # A line further left belongs to another suite, which may be skipped or not collected.
    if all(line.startswith(margin) or not line.strip() for cut in cuts for line in cut.split("\n")):
        return cuts
    return None


def _common_length(left: str, right: str) -> int:
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        if left[low:middle] == right[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
