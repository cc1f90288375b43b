"""GitHub Actions: its events, its annotations and its step summary."""

import os
from collections.abc import Mapping, Sequence
from typing import TextIO

from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import help_text
from bencium_gates.core.text import as_markdown, inert, printable
from bencium_gates.hosts.forge import Forge
from bencium_gates.hosts.github_events import read_run
from bencium_gates.hosts.github_workflows import read_workflow
from bencium_gates.hosts.host import CIRun, CIService
from bencium_gates.hosts.token import token
from bencium_gates.hosts.wiring import Wiring

_ANNOTATIONS_SHOWN = 10  # of each level, in one step
_SUMMARY_BYTES = 900_000  # GitHub drops a summary over 1 MiB whole
# The token stays in the environment: it is in no argument, and no file.
_TOKEN_HELPER = '!f() { echo username=x-access-token; echo "password=${BENCIUM_TOKEN:-$GH_TOKEN}"; }; f'


class GitHub(CIService):
    workflows: Mapping[str, tuple[str, str]] = {
        "audit": (".github/workflows/bencium-audit.yml", "ci/pull-request.yml"),
        "reviews": (".github/workflows/bencium-reviews.yml", "ci/reviews.yml"),
        "deploy-gate": (".github/workflows/bencium-deploy.yml", "ci/deploy.yml"),
    }
    newer_than: Mapping[str, str] = {workflows["reviews"][0]: workflows["audit"][0]}

    def wiring(self, path: str, data: bytes) -> Wiring:
        return read_workflow(data)

    def run(self) -> CIRun:
        return read_run()

    def address(self) -> str | None:
        server, repository, run = (os.environ.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID"))
        return f"{server}/{repository}/actions/runs/{run}" if server and repository and run else None

    def publish(self, verdict: str, findings: Sequence[Finding], log: TextIO, page: str | None) -> None:
        if os.environ.get("GITHUB_ACTIONS") != "true":
            return
        for level in ("error", "warning"):
            for finding in [finding for finding in findings if finding.label == level][:_ANNOTATIONS_SHOWN]:
                print(_annotation(finding), file=log, flush=True)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(page or _summary(verdict, findings))

    def hand_on(self, name: str, value: str) -> None:
        if outputs := os.environ.get("GITHUB_OUTPUT"):
            with open(outputs, "a", encoding="utf-8") as file:
                file.write(f"{name}={printable(value)}\n")

    def forge(self, token: str) -> Forge | None:
        from bencium_gates.hosts.github_api import Api  # whose HTTP a hook that reads a workflow never needs
        from bencium_gates.hosts.github_forge import GitHubForge

        url, repository = os.environ.get("GITHUB_API_URL"), os.environ.get("GITHUB_REPOSITORY")
        return GitHubForge(Api(url, repository, token)) if url and repository else None

    def credentials(self) -> list[str]:
        server = os.environ.get("GITHUB_SERVER_URL")
        has_token = token() or os.environ.get("GH_TOKEN")
        # The empty value drops other helpers, which would store the token.
        return (
            [f"credential.{server}.helper={helper}" for helper in ("", _TOKEN_HELPER)] if server and has_token else []
        )


def _annotation(finding: Finding) -> str:
    where = f"file={_property(finding.path)}," if finding.path else ""
    body = _data(f"{printable(finding.message)}\nhelp: {help_text(finding.help)}")
    return f"::{finding.label} {where}title={_property(finding.rule.id)}::{body}"


def _data(text: str) -> str:
    return inert(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(printable(text)).replace(":", "%3A").replace(",", "%2C")


def _summary(verdict: str, findings: Sequence[Finding]) -> str:
    lines = [f"### {as_markdown(verdict)}", ""]
    if findings:
        lines += ["| Level | Rule | Commit | Finding | Fix |", "|---|---|---|---|---|"]
    size = 0
    for number, finding in enumerate(sorted(findings, key=lambda finding: not finding.blocks)):
        fix = help_text(finding.help) if finding.stands else ""
        cells = (str(finding.label), finding.rule.id, (finding.commit or "")[:12], printable(finding.message), fix)
        row = f"| {' | '.join(map(as_markdown, cells))} |"
        size += len(row.encode())
        if size > _SUMMARY_BYTES:
            lines += ["", f"{len(findings) - number} more are in the log."]
            break
        lines.append(row)
    return "\n".join(lines) + "\n\n"


SERVICE = GitHub()
