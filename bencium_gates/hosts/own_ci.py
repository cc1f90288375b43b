"""How the project's own CI gets ready for its tests, so that our jobs can do the same."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from bencium_gates.core.errors import BadFile
from bencium_gates.formats.yaml_file import as_list, as_mapping, load_yaml
from bencium_gates.readers.paths.infrastructure import ci_service
from bencium_gates.readers.project.stack import Action, Setup
from bencium_gates.readers.project.tracked import TrackedFiles

Job = dict[str, Any]

_RUNS_TESTS = re.compile(
    r"(?m)^(?!\s*(?:#|echo\b|.*\b(?:install|add|sync|upgrade)\b)).*?"
    r"(?<![\w./:-])(?:\S*bin/)?(?:pytest|unittest|tox|nox|rspec|phpunit|pest|jest|vitest|mocha|nextest|gotestsum"
    r"|(?:npm|pnpm|yarn|bun|go|cargo|make|just|mix|dotnet|composer|rails|rake|\S*manage\.py|(?:\./)?(?:mvn|gradle)w?)"
    r" (?:[^\n&;|]* )?(?:tests?|verify|cover(?:age)?))\b"
)
_TEST_STEP = re.compile(r"(?i)(run )?(the |unit )?tests?")
_TOOLCHAIN = re.compile(
    r"[\w.-]+/(?:setup-[\w-]+|action-setup|[\w-]*toolchain|install-poetry|install-action|actions/setup-gradle)@[\w./-]+"
    r"|\./\.github/actions/[\w/-]*(?:setup|install|prepare)[\w/-]*"
)
_SYSTEM_PACKAGES = re.compile(r"(?:sudo )?apt(?:-get)? (?:-\w+ )*(?:update|install)\b.*")
_PREPARES = re.compile(
    r"(?:python3? -m )?pip3? install (?!.*(?:dist/|\.whl)).*"
    r"|(?:npx|pnpm(?: exec)?|yarn|bunx) (?:playwright install|prisma generate).*"
    r"|(?:npm run|(?:pnpm|yarn|bun)(?: run)?) (?:build|compile|generate|codegen)[\w:-]*"
)
_CHORE = re.compile(r"(?<![\w/])(?:install|sync|ci|echo|corepack|version|lint|fmt|format|clippy|check|ruff|mypy)\b")
_EXPRESSION = re.compile(r"\$\{\{ *(matrix|env)\.([\w-]+) *\}\}")


class OwnJob(NamedTuple):
    path: str
    name: str
    job: Job

    def __str__(self) -> str:
        return f"the job {self.name} in {self.path}"


def documents(files: TrackedFiles, service: str) -> dict[str, Job]:
    """Those that can be read, and are not ours."""
    found = {}
    for path in files.paths:
        if ci_service(path) == service and "bencium" not in path:
            with suppress(BadFile):
                found[path] = as_mapping(load_yaml(files.data(path)))
    return found


def runs_tests(script: object) -> bool:
    return bool(_RUNS_TESTS.search(re.sub(r"(?m)^(.{500}).+", r"\1", "\n".join(map(str, as_list(script))))))


def github_jobs(files: TrackedFiles) -> Iterator[OwnJob]:
    """Each with its variables, and one value of each axis of its matrix, filled in."""
    for path, workflow in documents(files, "github").items():
        for name, job in as_mapping(workflow.get("jobs")).items():
            job = as_mapping(job)
            values = {"env": as_mapping(workflow.get("env")) | as_mapping(job.get("env")), "matrix": _matrix(job)}
            steps = [_filled(as_mapping(step), values) for step in as_list(job.get("steps"))]
            yield OwnJob(path, name, {"defaults": workflow.get("defaults")} | job | {"steps": steps})


def _matrix(job: Job) -> dict[str, str]:
    """Of each axis, "stable" or else the newest plain version. Extra combinations count only where there is none."""
    matrix = as_mapping(as_mapping(job.get("strategy")).get("matrix"))
    extra: dict[str, list[Any]] = {}
    for combination in as_list(matrix.get("include")):
        for axis, value in as_mapping(combination).items():
            extra.setdefault(axis, []).append(value)
    axes = {axis: [one for one in as_list(values) if isinstance(one, str)] for axis, values in (extra | matrix).items()}
    return {axis: max(values, key=_newness) for axis, values in axes.items() if values}


def _newness(value: str) -> tuple[bool, list[int]]:
    is_plain = re.fullmatch(r"\d{1,4}(\.(\d{1,4}|x))*", value)
    return value == "stable", list(map(int, re.findall(r"\d+", value))) if is_plain else []


def _filled(value: Any, values: dict[str, dict[str, Any]]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(inner, values) for key, inner in value.items()}
    return _EXPRESSION.sub(lambda m: str(values[m[1]].get(m[2], m[0])), value) if isinstance(value, str) else value


def github_test_jobs(files: TrackedFiles) -> list[OwnJob]:
    """Those on Linux, with only their steps up to the tests. Jobs that are named for testing come first."""
    found = []
    for own in github_jobs(files):
        steps = own.job["steps"]
        at = _test_step(steps, own.name)
        if at is not None and not re.search("(?i)windows|macos", str(own.job.get("runs-on"))):
            found.append(own._replace(job=own.job | {"steps": steps[:at]}))
    return sorted(found, key=rank)


def _test_step(steps: list[Job], job: str) -> int | None:
    """Known by its command, by its name, or as the last in a job that is named for testing."""
    scripts = {number: step for number, step in enumerate(steps) if "run" in step}
    found = (n for n, step in scripts.items() if runs_tests(step["run"]) or _TEST_STEP.fullmatch(str(step.get("name"))))
    return next(found, max(scripts, default=None) if "test" in job.lower() else None)


def rank(own: OwnJob) -> tuple[bool, bool, int]:
    is_special = re.search("(?i)release|publish|deploy|nightly|e2e|bench", f"{own.path} {own.name}")
    return bool(is_special), "test" not in own.name.lower(), len(own.name)


def actions_of(own: OwnJob) -> list[Action]:
    """Those whose version we can work out. They go without caching, which a deploy should not trust."""
    return [
        Action(step["uses"], {key: text for key, text in as_mapping(step.get("with")).items() if _is_kept(key, text)})
        for step in own.job["steps"]
        if _TOOLCHAIN.fullmatch(str(step.get("uses"))) and _can_be_copied(step)
    ]


def _can_be_copied(step: Job) -> bool:
    versions = [text for key, text in as_mapping(step.get("with")).items() if re.search("version|toolchain", key)]
    return "${{" not in str(versions) and bool(re.search(r"(?i)^$|== *'(linux|ubuntu)", str(step.get("if", ""))))


def _is_kept(key: str, value: object) -> bool:
    is_plain = isinstance(value, str) and "${{" not in value and re.fullmatch(r"[\w-]+", key)
    return bool(is_plain) and "cache" not in key and key != "registry-url"


def lines_of(own: OwnJob) -> Setup:
    """The lines that install packages or build, from the steps that always run, at the root."""
    steps = [step for step in own.job["steps"] if step.keys() <= {"name", "run", "id", "shell"}]
    script = "\n".join(str(step.get("run", "")) for step in steps if not re.search(r"\$|\bcd |\bif ", str(step)))
    lines = [] if "working-directory" in str(own.job["defaults"]) else script.replace("\\\n", " ").split("\n")
    lines = [" ".join(line.split()) for line in lines]
    prepares = (line for line in lines if all(map(_PREPARES.fullmatch, re.split(" ?(?:&&|;) ?", line))))
    return Setup([*_submodules(own), *filter(_SYSTEM_PACKAGES.fullmatch, lines)], list(prepares))


def _submodules(own: OwnJob) -> list[str]:
    asked = {str(as_mapping(step.get("with")).get("submodules")).lower() for step in own.job["steps"]}
    return ["git submodule update --init --recursive"] if asked & {"true", "recursive"} else []


def not_copied(own: OwnJob) -> list[str]:
    """What else it does before its tests, such as starting a database."""
    copied = lines_of(own)
    scripts = (str(step.get("run", "")).strip() for step in own.job["steps"])
    firsts = (" ".join(script.partition("\n")[0].split()) for script in scripts if not _CHORE.search(script))
    others = [f"`{line}`" for line in firsts if line and line not in (*copied.tools, *copied.lines)]
    return [*(f"its `{key}:`" for key in ("services", "container") if own.job.get(key)), *others]
