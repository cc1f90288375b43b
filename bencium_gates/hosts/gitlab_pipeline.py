"""The project's own GitLab pipeline, into which our jobs must fit."""

import re
from typing import Any, NamedTuple

from bencium_gates.core.errors import BadFile
from bencium_gates.formats.blocks import marked, with_block
from bencium_gates.formats.markdown import Editor
from bencium_gates.formats.yaml_file import as_list, as_mapping, load_yaml
from bencium_gates.hosts.gitlab import MAIN, stages_of
from bencium_gates.hosts.own_ci import Job, OwnJob, documents, rank, runs_tests
from bencium_gates.readers.project.tracked import TrackedFiles

_OF_THE_CLONE = ("GIT_DEPTH", "GIT_STRATEGY", "GIT_CHECKOUT")
_MOST_STEPS = 10  # through `extends`, which could go in a circle


class Pipeline(NamedTuple):
    stage: str  # for our checks
    is_for_merge_requests: bool  # and not for branches
    tests: OwnJob | None
    borrowed: dict[str, Any]  # settings of that job, which ours that run the tests take over
    before_script: list[str]


def read_pipeline(files: TrackedFiles) -> Pipeline:
    found = documents(files, "gitlab")
    whole = {key: value for path in sorted(found, key=MAIN.__eq__) for key, value in found[path].items()}
    tests = _test_job(found, whole)
    globally = {key: whole[key] for key in ("image", "services", "before_script") if key in whole}
    job = globally | as_mapping(whole.get("default")) | (tests.job if tests else {})
    deciding = [whole.get("workflow"), whole.get("include"), job.get("rules"), job.get("only")] if tests else [whole]
    return Pipeline(
        stage=_stage(stages_of(whole), job.get("stage")),
        is_for_merge_requests=_asks_for_merge_requests(deciding),
        tests=tests,
        borrowed=_borrowed(job),
        before_script=_lines(whole, job.get("before_script")),
    )


def _test_job(found: dict[str, Job], whole: Job) -> OwnJob | None:
    jobs = (OwnJob(path, name, _inherited(whole, name)) for path in found for name in found[path] if name[:1] != ".")
    return min((own for own in jobs if runs_tests(own.job.get("script"))), key=rank, default=None)


def _borrowed(job: Job) -> dict[str, Any]:
    """Our jobs need the whole history, whatever that job does with."""
    variables = {name: value for name, value in as_mapping(job.get("variables")).items() if name not in _OF_THE_CLONE}
    image = None if isinstance(job.get("image"), list) else job.get("image")  # a `!reference`
    found = {"image": image, "tags": job.get("tags"), "services": job.get("services"), "variables": variables}
    return {key: value for key, value in found.items() if value}


def _stage(stages: list[str], of_tests: object) -> str:
    """Never .pre or .post, as a pipeline that holds nothing else is not run."""
    usable = [stage for stage in stages or [str(of_tests or "test")] if stage not in (".pre", ".post")]
    return next((stage for stage in (str(of_tests), "test") if stage in usable), usable[0] if usable else "test")


def _inherited(whole: Job, name: str) -> Job:
    job: Job = {}
    pending = [name]
    for _ in range(_MOST_STEPS):
        own = as_mapping(whole.get(pending.pop())) if pending else {}
        job = own | job | {"variables": as_mapping(own.get("variables")) | job.get("variables", {})}
        pending += map(str, as_list(own.get("extends")))
    return job


def _asks_for_merge_requests(value: Any) -> bool:
    """A rule that names them only to keep them out does not."""
    if isinstance(value, dict):
        inner = [one for key, one in value.items() if key != "except"]
        return value.get("when") != "never" and _asks_for_merge_requests(inner)
    if isinstance(value, list):
        return any(map(_asks_for_merge_requests, value))
    asking = (
        r"""== *["']merge_request_event|^merge_requests$|\$CI_MERGE_REQUEST_I?ID *($|[&|)])|MergeRequest-Pipelines"""
    )
    return bool(re.search(asking, str(value)))


def _lines(whole: Job, script: Any, depth: int = 0) -> list[str]:
    """Read without its tag, `!reference [job, key]` is a list of two names."""
    match script:
        case [str(name), str(key)] if key in as_mapping(whole.get(name)) and depth < 3:
            return _lines(whole, whole[name][key], depth + 1)
        case list():
            return [line for item in script for line in _lines(whole, item, depth)]
    return [script] if isinstance(script, str) else []


def including(data: bytes, path: str) -> bytes:
    if path.encode() in data:
        return data
    if "include" not in as_mapping(load_yaml(data)):
        return with_block(data, marked(f"include:\n  - local: {path}"))
    lines = Editor(data).lines
    at = next((n for n, line in enumerate(lines, 1) if re.fullmatch(r"include *: *(#.*)?\s*", line)), len(lines))
    entry = re.match(r"(?: *(?:#.*)?\r?\n)*( *)- ", "".join(lines[at : at + 50]))
    if entry is None:
        raise BadFile("its `include:` is not a list of one entry to a line")
    return with_block(data, marked(f"- local: {path}", indent=entry[1]), at=at)
