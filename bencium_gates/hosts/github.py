"""GitHub Actions: its events, its annotations and its step summary."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, TextIO

from bencium_gates.core.errors import GateError
from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import help_text
from bencium_gates.core.text import inert, printable
from bencium_gates.hosts.github_workflows import read_workflow
from bencium_gates.hosts.host import CIRun, CIService
from bencium_gates.hosts.wiring import Wiring

_ANNOTATIONS_SHOWN = 10  # of each level, in one step
_SUMMARY_BYTES = 900_000  # GitHub drops a summary over 1 MiB whole
# The token stays in the environment: it is in no argument, and no file.
_TOKEN_HELPER = '!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f'


class GitHub(CIService):
    sign = ".github"
    workflows: Mapping[str, tuple[str, str]] = {
        "audit": (".github/workflows/bencium-audit.yml", "ci/pull-request.yml"),
        "deploy-gate": (".github/workflows/bencium-deploy.yml", "ci/deploy.yml"),
    }

    def wiring(self, path: str, data: bytes) -> Wiring:
        return read_workflow(data)

    def run(self) -> CIRun:
        event, ref = _event(), os.environ.get("GITHUB_REF", "")
        default = (event.get("repository") or {}).get("default_branch")
        branch = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None
        return CIRun(_pull_request(event), default and str(default), branch, event.get("before"))

    def address(self) -> str | None:
        server, repository, run = (os.environ.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID"))
        return f"{server}/{repository}/actions/runs/{run}" if server and repository and run else None

    def publish(self, verdict: str, findings: Sequence[Finding], log: TextIO) -> None:
        if os.environ.get("GITHUB_ACTIONS") != "true":
            return
        for level in ("error", "warning"):
            for finding in [finding for finding in findings if finding.label == level][:_ANNOTATIONS_SHOWN]:
                print(_annotation(finding), file=log, flush=True)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(_summary(verdict, findings))

    def credentials(self) -> list[str]:
        server = os.environ.get("GITHUB_SERVER_URL")
        return [f"credential.{server}.helper={_TOKEN_HELPER}"] if server and os.environ.get("GH_TOKEN") else []


def _event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        return {}
    try:
        with open(path, "rb") as file:
            return dict(json.load(file))
    except (ValueError, TypeError) as error:
        raise GateError(f"not a GitHub event: {error}", path=path) from None


def _pull_request(event: dict[str, Any]) -> tuple[str, str] | None:
    try:
        if request := event.get("pull_request"):
            return str(request["base"]["sha"]), str(request["head"]["sha"])
        queue = event.get("merge_group")
        return (str(queue["base_sha"]), str(queue["head_sha"])) if queue else None
    except (KeyError, TypeError):
        raise GateError("the event names no base and head commit", path=os.environ["GITHUB_EVENT_PATH"]) from None


def _annotation(finding: Finding) -> str:
    where = f"file={_property(finding.path)}," if finding.path else ""
    body = _data(f"{printable(finding.message)}\nhelp: {help_text(finding.help)}")
    return f"::{finding.label} {where}title={_property(finding.rule.id)}::{body}"


def _data(text: str) -> str:
    return inert(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(printable(text)).replace(":", "%3A").replace(",", "%2C")


def _cell(text: str) -> str:
    """Character references keep Markdown and HTML from reading anything into the text."""
    return "<br>".join(
        re.sub(r"[^\w ,.'\"/=+-]|_", lambda m: f"&#{ord(m[0])};", line) for line in inert(text).split("\n")
    )


def _summary(verdict: str, findings: Sequence[Finding]) -> str:
    lines = [f"### {_cell(verdict)}", ""]
    if findings:
        lines += ["| Level | Rule | Commit | Finding | Fix |", "|---|---|---|---|---|"]
    size = 0
    for number, finding in enumerate(sorted(findings, key=lambda finding: not finding.blocks)):
        fix = help_text(finding.help) if finding.stands else ""
        cells = (str(finding.label), finding.rule.id, (finding.commit or "")[:12], printable(finding.message), fix)
        row = f"| {' | '.join(map(_cell, cells))} |"
        size += len(row.encode())
        if size > _SUMMARY_BYTES:
            lines += ["", f"{len(findings) - number} more are in the log."]
            break
        lines.append(row)
    return "\n".join(lines) + "\n\n"


SERVICE = GitHub()
