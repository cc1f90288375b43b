"""What `init` tells a person of its guesses, and of what it could not work out."""

import os
import re
import shutil
from collections.abc import Iterator

from bencium_gates.actions.adoption.interview import Answers
from bencium_gates.actions.adoption.pick import Pick
from bencium_gates.actions.work.project import Project
from bencium_gates.core.text import first_few
from bencium_gates.formats.config import read_config
from bencium_gates.formats.paths import CONFIG, planning_folder
from bencium_gates.readers.project.scan import Scan
from bencium_gates.readers.project.stack import place_of


def of_commands(project: Project, scan: Scan, answers: Answers) -> Iterator[Pick]:
    """A config that is there stands."""
    config = read_config(project.disk)
    tests = [Pick("tests", check.cmd, CONFIG) for check in config.checks] or answers.tests
    yield from tests or [Pick("tests", "none", "no suite was found; name one with --test")]
    if deploys := [Pick("deploy", one.cmd, CONFIG) for one in config.environments.values() if one.cmd]:
        yield from deploys
    elif answers.deploy and not project.disk.has(CONFIG):
        yield Pick("deploy", answers.deploy, "as you said")
    else:
        sign = f"{scan.deploy_sign} is not taken for one; " if scan.deploy_sign else ""
        yield Pick("deploy", "none", f"{sign}for a deploy job, set deploy.cmd in {CONFIG} and run `init` again")


def of_layout(project: Project, scan: Scan) -> Iterator[Pick]:
    if not os.path.samefile(project.repo.invoked_in, "."):
        yield Pick("project", os.getcwd(), "the root: git's hooks and CI hold for the whole repository")
    if scan.adr_dir:
        yield Pick("decisions", scan.adr_dir, "its records count too")
    if scan.acceptance_file:
        yield Pick("checklist", scan.acceptance_file, "it was there")
    for folder in dict.fromkeys(filter(None, map(planning_folder, scan.files.paths))):
        yield Pick("needs no plan", folder, "the records of a spec tool or an issue tracker")


def gaps(scan: Scan, answers: Answers) -> Iterator[str]:
    commands = [test.value for test in answers.tests]
    if scan.unrun and commands == [suite.command for suite in scan.suites]:
        yield f"no check runs {first_few(scan.unrun, 2)}; give --test once for each suite, or add to {CONFIG}"
    programs = (re.sub(r"^(\w+=\S* )*", "", place_of(command)[1]).partition(" ")[0] for command in commands)
    for program in dict.fromkeys(programs):
        if re.fullmatch(r"\w+", program) and not shutil.which(program):
            yield f"{program} is not on PATH here, and `verify` will need it"
