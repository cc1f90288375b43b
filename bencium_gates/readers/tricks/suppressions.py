"""Comments and attributes that silence a linter, a type checker or a coverage tool."""

from collections.abc import Mapping

from bencium_gates.readers.tricks.paths import source_language

_MARKS = {
    "python": (b"# noqa", b"# type: ignore", b"# pragma: no cover", b"# pylint: disable", b"# pyright: ignore"),
    "javascript": (
        *(b"eslint-disable", b"biome-ignore", b"@ts-ignore", b"@ts-expect-error", b"@ts-nocheck"),
        *(b"istanbul ignore", b"c8 ignore", b"v8 ignore", b"node:coverage "),
    ),
    "rust": (b"#[allow(", b"#![allow("),
    "go": (b"//nolint",),
    "java": (b"@SuppressWarnings",),
}


def added_suppressions(edits: Mapping[str, tuple[bytes, bytes]]) -> dict[str, int]:
    """How many each file gains, given the text that it loses and gains. Those that only move are left out."""
    gains: dict[bytes, dict[str, int]] = {}
    for path, (old, new) in edits.items():
        for mark in _MARKS[source_language(path) or ""]:
            if gain := new.count(mark) - old.count(mark):
                gains.setdefault(mark, {})[path] = gain
    added: dict[str, int] = {}
    for by_path in gains.values():
        for path, gain in by_path.items():
            if gain > 0 and sum(by_path.values()) > 0:
                added[path] = added.get(path, 0) + gain
    return added
