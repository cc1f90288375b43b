"""Annotations and the step summary of GitHub Actions."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence

from bencium_gates.model import Finding
from bencium_gates.output.terminal import inert, printable

_ANNOTATIONS_SHOWN = 10  # of each level, in one step
_SUMMARY_BYTES = 900_000  # GitHub drops a summary over 1 MiB whole


def _data(text: str) -> str:
    return inert(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(printable(text)).replace(":", "%3A").replace(",", "%2C")


def _cell(text: str) -> str:
    """Character references keep Markdown and HTML from reading anything into the text."""
    return "<br>".join(
        re.sub(r"[^\w ,.'\"/=+-]|_", lambda m: f"&#{ord(m[0])};", line) for line in inert(text).split("\n")
    )


def publish(verdict: str, findings: Sequence[Finding]) -> None:
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    # The runner reads commands from both streams, and standard output may be promised to --json.
    stream = sys.stderr if "--json" in sys.argv else sys.stdout
    for level in ("error", "warning"):
        for finding in [f for f in findings if f.severity == level and not f.waived][:_ANNOTATIONS_SHOWN]:
            where = f"file={_property(finding.path)}," if finding.path else ""
            body = _data(f"{printable(finding.message)}\nhelp: {finding.help}")
            print(f"::{level} {where}title={_property(finding.rule)}::{body}", file=stream, flush=True)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(_summary(verdict, findings))


def _summary(verdict: str, findings: Sequence[Finding]) -> str:
    lines = [f"### {_cell(verdict)}", ""]
    if findings:
        lines += ["| Level | Rule | Commit | Finding | Fix |", "|---|---|---|---|---|"]
    size = 0
    for number, finding in enumerate(sorted(findings, key=lambda finding: not finding.blocks)):
        level, fix = ("waived", "") if finding.waived else (finding.severity, finding.help)
        cells = (level, finding.rule, (finding.commit or "")[:12], printable(finding.message), fix)
        row = f"| {' | '.join(map(_cell, cells))} |"
        size += len(row.encode())
        if size > _SUMMARY_BYTES:
            lines += ["", f"{len(findings) - number} more are in the log."]
            break
        lines.append(row)
    return "\n".join(lines) + "\n\n"
