"""Writes the planning kit, the policy and the workflows. It overwrites nothing, so it is safe to run twice."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from bencium_gates.actions.adoption import ignores
from bencium_gates.actions.adoption.interview import Answers
from bencium_gates.actions.work.project import Project
from bencium_gates.core.errors import GateError
from bencium_gates.formats.acceptance import read_rows, runs_a_command
from bencium_gates.formats.blocks import marked, with_block
from bencium_gates.formats.config import read_config
from bencium_gates.formats.paths import CONFIG, MEMORY, POLICY, STATE, TASKS
from bencium_gates.formats.tasks import tasks_path
from bencium_gates.formats.templates import render
from bencium_gates.formats.yaml_file import load_yaml
from bencium_gates.git import files, settings
from bencium_gates.hosts import gitlab
from bencium_gates.hosts.gitlab_pipeline import including
from bencium_gates.readers.project.reports import REPORT, CheckCommands, with_report
from bencium_gates.readers.project.scan import Scan
from bencium_gates.rules.policy import read_policy

_LINTED_WIDTH = 80


class Kit:
    def __init__(self, project: Project, answers: Answers, scan: Scan) -> None:
        self._project, self._disk = project, project.disk
        self._scan, self._commands = scan, [test.value for test in answers.tests]
        self._values: dict[str, Any] = {"answers": answers, "scan": scan, "checks": _checks(self._commands, scan)}
        self.notes: list[str] = []

    def _existing(self, path: str) -> str | None:
        """In any letter case: on many file systems a second spelling is the same file."""
        folder, _, name = path.rpartition("/")
        found = [child for child in self._disk.names(folder) if child.lower() == name.lower()]
        return f"{folder}/{name if name in found else found[0]}".lstrip("/") if found else None

    def _create(self, path: str, template: str, **values: Any) -> None:
        self._write_new(path, render(template, **self._values, **values))

    def _write_new(self, path: str, text: str) -> None:
        if not self._existing(path) and not self._project.committed.has(path):
            self._project.write(path, text)

    def _extend(self, path: str, change: Callable[[bytes], bytes]) -> None:
        path = self._existing(path) or path
        try:
            self._project.edit(path, change)
        except GateError as error:  # a link or another encoding is the user's choice, and no reason to stop half way
            self.notes.append(f"left as it is: {error}")

    def _config_keys(self) -> set[str]:
        document = self._disk.parsed(CONFIG, load_yaml)
        return {key.lower() for key in document} if isinstance(document, dict) else set()

    def check(self) -> None:
        """Fail before anything is written."""
        files.check_writable(POLICY)
        read_policy(self._disk)
        read_config(self._disk)

    def write_settings(self) -> None:
        keys = self._config_keys()
        self._write_policy(keys)
        self._create(CONFIG, "templates/config.yaml", taken=set())
        if keys and "verify" not in keys:
            block = marked(render("templates/config.yaml", **self._values, taken=keys))
            self._extend(CONFIG, partial(with_block, block=block))
        self._write_ignores()

    def _write_policy(self, config_keys: set[str]) -> None:
        kept_by_loop = any(map(self._disk.has, (MEMORY, STATE, ".harness/last-verify")))
        is_loop = kept_by_loop and bool(config_keys & {"verify", "deploy", "rollback"})
        if is_loop and not self._disk.has(POLICY):
            self.notes.append(
                "this is a bencium-loop project, so plan.required and acceptance.require_receipt are false: its"
                f" prompts would be refused. Set them to true in {POLICY} once your agent uses `approve` and `verify`."
            )
        self._create(POLICY, "templates/gates.yaml", strict=not is_loop)

    def _write_ignores(self) -> None:
        self._create(".harness/.gitignore", "templates/gitignore")
        if not all(settings.is_ignored(path, "--no-index") for path in (STATE, REPORT)):
            self._extend(".harness/.gitignore", partial(with_block, block=marked(render("templates/gitignore"))))
        if self._project.committed.has(POLICY):
            return
        if output := ignores.build_output(self._commands, self._scan.files):
            self._extend(".gitignore", partial(with_block, block=marked("\n".join(output))))
        for path in ignores.of_formatters(self._scan.files):
            self._extend(path, partial(with_block, block=marked(ignores.NOT_THEIRS)))

    def write_documents(self) -> None:
        if not any(name.lower().partition(".")[0] == "readme" for name in self._disk.names("")):
            self._create("README.md", "templates/README.md")
        for name in ("PRD.md", "ARCHITECTURE.md"):
            self._create(name, f"templates/{name}")
        self._create(tasks_path(self._disk), f"templates/{TASKS}")
        for name in ("memory", "rules", "conventions", "glossary", "constraints"):
            self._create(f".harness/{name}.md", f"templates/{name}.md")
        self._write_checklist()
        self._write_instructions()

    def _write_instructions(self) -> None:
        hides_claude = not self._existing("AGENTS.md") and bool(self._existing("CLAUDE.md"))
        block = instructions(hides_claude)
        # Many projects make one of these two a link to the other.
        is_one_file = os.path.realpath("AGENTS.md") == os.path.realpath("CLAUDE.md")
        self._extend(
            "CLAUDE.md" if is_one_file and os.path.islink("AGENTS.md") else "AGENTS.md",
            lambda data: with_block(data or b"# Instructions for coding agents\n", block),
        )
        if is_one_file:
            return
        imports = marked("@AGENTS.md", markdown=True)
        title = b"# Instructions for Claude\n"
        self._extend("CLAUDE.md", lambda data: data if b"@AGENTS.md" in data else with_block(data or title, imports))

    def _write_checklist(self) -> None:
        path, checks = read_policy(self._disk).acceptance_file, read_config(self._disk).checks
        commands = [check.cmd for check in checks] or self._commands
        row = _unwrapped(render("templates/acceptance-row.md", commands=commands))
        self._create(path, "templates/ACCEPTANCE.md", row=row)
        rows = [found for found in read_rows(self._disk, path) if not found.deployed]
        if not rows or (commands and not runs_a_command(checks, rows)):
            self._extend(path, partial(with_block, block=marked(row, markdown=True)))
        if not commands:
            self.notes.append(
                f"no test command is known, so `verify` fails until you add one to verify.cmd in {CONFIG}"
            )

    def write_workflows(self, workflows: dict[str, str]) -> None:
        for path, text in workflows.items():
            self._write_new(path, text)
        if gitlab.OURS in workflows:
            self._extend(gitlab.MAIN, partial(including, path=gitlab.OURS))
            if gitlab.OURS.encode() not in (self._disk.read(gitlab.MAIN) or b""):
                self.notes.append(f"no gate runs in CI until {gitlab.MAIN} includes {gitlab.OURS}")


def instructions(hides_claude: bool) -> str:
    return marked(_unwrapped(render("templates/AGENTS.md", hides_claude=hides_claude)), markdown=True)


def _checks(commands: list[str], scan: Scan) -> dict[str, CheckCommands]:
    """By name. Checks may run at once, so each has a report of its own."""
    if len(commands) == 1:
        return {"tests": with_report(commands[0], scan.files)}
    known = {suite.command: suite.folder or suite.stack.name for suite in scan.suites if suite.stack}
    checks: dict[str, CheckCommands] = {}
    for number, command in enumerate(commands, 1):
        name = re.sub(r"\W+", "-", known.get(command, str(number)))
        name += f"-{number}" if f"tests-{name}" in checks else ""
        checks[f"tests-{name}"] = with_report(command, scan.files, REPORT.replace(".xml", f"-{name}.xml"))
    return checks


def _unwrapped(text: str) -> str:
    """Markdown whose long lines, such as a command, markdownlint lets through."""
    if max(map(len, text.splitlines())) <= _LINTED_WIDTH:
        return text
    return f"<!-- markdownlint-disable line-length -->\n\n{text}\n<!-- markdownlint-restore -->\n"
