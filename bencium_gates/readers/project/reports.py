"""Has a test command write a JUnit report, and run single files, where its runner can with no new dependency."""

import posixpath
import re
from itertools import pairwise
from typing import NamedTuple

from bencium_gates.readers.manifests.json_syntax import scripts_of
from bencium_gates.readers.project.stack import place_of
from bencium_gates.readers.project.tracked import TrackedFiles

REPORT = ".harness/junit.xml"
_FLAGS = r"(?: +--?[\w-]+(?:=[\w./@,:-]+)?)*"
_WORDS = r"""(?: +[\w./@,:=*'"-]+)*"""  # with nothing that would make what we add part of another command
_NODE_REPORTER = "--test-reporter={} --test-reporter-destination={}"
_MOCHA_PATH_OPTIONS = ("--require", "-r", "--file", "--config", "--ignore", "--exclude", "--import", "--loader")
# The options that only ask for a report. Adding these to a check leaves it as strict as it was.
_REPORT_OPTIONS = (
    r"--(?:junit-?xml|test-reporter(?:-destination)?|outputFile(?:\.junit)?)[= ][\w./-]+"
    r"|--reporters?[= ](?:default|spec|junit|xunit|jest-junit)\b|--reporter-options?[= ]output=[\w./-]+"
)


class CheckCommands(NamedTuple):
    cmd: str
    junit: str | None = None
    replay: str | None = None


def with_report(command: str, project: TrackedFiles, report: str = REPORT) -> CheckCommands:
    folder, there = place_of(command)
    if not folder:
        return _at_the_root(command, project, report)
    cmd, junit, _ = _at_the_root(there, project.within(folder), posixpath.relpath(report, folder))
    # No replay of single files, as {files} are named from the root.
    return CheckCommands(f"cd {folder} && {cmd}", junit and posixpath.normpath(f"{folder}/{junit}"))


def _at_the_root(command: str, project: TrackedFiles, report: str) -> CheckCommands:
    if found := re.fullmatch(rf"(?:[\w./=-]+ +)*?(?:[\w./-]*/)?pytest({_WORDS})", command):
        if "--junit" in command or " -- " in found[1]:
            return CheckCommands(command)
        reporting = f"{command} --junitxml={report}"
        return CheckCommands(reporting, report, f"{reporting} {{files}}" if re.fullmatch(_FLAGS, found[1]) else None)
    if found := re.fullmatch(r"(.*python[\d.]* -m unittest)(?: discover)?", command):
        return CheckCommands(command, replay=f"{found[1]} {{files}}")
    if re.fullmatch(r"(?:mvn|\./mvnw) [\w -]*test", command) and any("src/test/" in path for path in project.paths):
        return CheckCommands(command, "**/target/surefire-reports/TEST-*.xml")
    return _of_node(command, project, report)


def _of_node(command: str, project: TrackedFiles, report: str) -> CheckCommands:
    script, passing_on = command, command
    if re.fullmatch(r"(?:npm|pnpm|yarn) test|bun run test", command):
        script = scripts_of(project.text("package.json")).get("test", "").strip()
        passing_on = f"{command} --" if command.startswith("npm") else command
    found = re.fullmatch(rf"(?:npx )?(node{_FLAGS} --test|vitest(?: run)?|jest|mocha)({_WORDS})", script)
    if found and found[1] == "mocha":
        return _of_mocha(passing_on, found[2].split(), project, report)
    if found is None or re.search(r"--(?:test-)?reporter", script):
        return CheckCommands(command)
    runner, takes_files = found[1].split()[0], re.fullmatch(_FLAGS, found[2])
    to_both = f"{_NODE_REPORTER.format('spec', 'stdout')} {_NODE_REPORTER.format('junit', report)}"
    reporting = {
        "node": f'NODE_OPTIONS="${{NODE_OPTIONS-}} {to_both}" {passing_on}',
        "vitest": f"{passing_on} --reporter=default --reporter=junit --outputFile={report}",
        "jest": passing_on,
    }[runner]
    no_coverage = " --coverage=false" if runner == "jest" else ""
    replay = f"{reporting}{no_coverage} {{files}}" if takes_files else None
    return CheckCommands(reporting.removesuffix(" --"), None if runner == "jest" else report, replay)


def _of_mocha(command: str, words: list[str], project: TrackedFiles, report: str) -> CheckCommands:
    """The last reporter wins. Files are added to those that the script names, so a replay goes round the script."""
    asking = f"--reporter xunit --reporter-option output={report}"
    if any(word.startswith(("--reporter-option", "-O")) for word in words):
        return CheckCommands(command.removesuffix(" --"))
    folders = {path.partition("/")[0] for path in project.paths}
    options = [
        word
        for before, word in pairwise(["", *words])
        if before in _MOCHA_PATH_OPTIONS or word.strip("'\"").removeprefix("./").partition("/")[0] not in folders
    ]
    alone = command if options == words else " ".join(["node_modules/.bin/mocha", *options])
    return CheckCommands(f"{command} {asking}", report, f"{alone} {asking} {{files}}")


def without_report(command: str) -> str:
    """The command less whatever only asks for a report."""
    command = re.sub(_REPORT_OPTIONS, "", command)
    command = re.sub(
        r"""^(?:NODE_OPTIONS|PYTEST_ADDOPTS)=(["']?)(?:\$\{?(?:NODE_OPTIONS|PYTEST_ADDOPTS)-?\}?)? *\1 """, "", command
    )
    return re.sub(r" +", " ", command).strip().removesuffix(" --")
