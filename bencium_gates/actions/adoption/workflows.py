"""Our CI jobs for a project: which service, the values that its templates need, and the files that those give."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bencium_gates.actions.adoption.pick import Pick
from bencium_gates.actions.adoption.source import Source
from bencium_gates.actions.adoption.stamps import stamped
from bencium_gates.actions.work.project import Project
from bencium_gates.core.text import first_few
from bencium_gates.formats.config import read_config
from bencium_gates.formats.templates import render
from bencium_gates.git import branches, settings
from bencium_gates.hosts import CI_SERVICES, gitlab, own_ci
from bencium_gates.hosts.gitlab_pipeline import read_pipeline
from bencium_gates.readers.paths.infrastructure import ci_service
from bencium_gates.readers.project.scan import Scan
from bencium_gates.readers.project.stack import Setup

_DEPLOY_WORKFLOW = "deploy-gate"


def choose_service(scan: Scan) -> Pick:
    """The one whose jobs the project has. Between two, or with none, the address of origin decides."""
    in_use = {
        service: posixpath.dirname(path) or path
        for path in scan.files.paths
        if (service := ci_service(path)) in CI_SERVICES
    }
    candidates = [name for name in CI_SERVICES if name in (in_use or CI_SERVICES)]
    host = settings.get("remote.origin.url").rpartition("://")[2].partition("/")[0].partition(":")[0]
    if hosted := next((name for name in candidates if name in host), None):
        return Pick("ci", hosted, "origin is there")
    return Pick("ci", candidates[0], in_use.get(candidates[0], "the project shows no sign of another"))


def workflow_values(project: Project, scan: Scan, service: str, source: Source, verify_in_ci: bool) -> dict[str, Any]:
    """It reads the config on disk, and writes nothing."""
    stacks = [suite.stack for suite in scan.suites if suite.stack]
    return {
        "scan": replace(scan, setup=_as_the_project_does(scan)) if service == "github" else scan,
        "config": read_config(project.disk),
        "source": source,
        "branch": branches.default_branch(project.repo) or branches.current_branch() or "main",
        "verify_in_ci": verify_in_ci,
        "pipeline": read_pipeline(scan.files),
        "image": next((stack.image for stack in stacks if stack.name != "python"), "python:3.13"),
    }


def workflow_files(service: str, values: dict[str, Any]) -> dict[str, str]:
    """By path. A deploy job with nothing to deploy would fail on every push."""
    entries = CI_SERVICES[service].workflows.items()
    deploys = any(environment.cmd for environment in values["config"].environments.values())
    wanted = (entry for gate, entry in entries if gate != _DEPLOY_WORKFLOW or deploys)
    return {path: stamped(render(template, **values)) for path, template in wanted}


def _models(scan: Scan) -> list[own_ci.OwnJob]:
    """The GitHub jobs that we follow: the best one, and then one for each toolchain that it lacks."""
    models: list[own_ci.OwnJob] = []
    known: set[str] = set()
    for own in own_ci.github_test_jobs(scan.files):
        tools = {action.uses.partition("@")[0] for action in own_ci.actions_of(own)}
        if not models or (tools and known.isdisjoint(tools)):
            models.append(own)
            known |= tools
    return models[: max(len({suite.stack for suite in scan.suites}), 1)]


def _as_the_project_does(scan: Scan) -> Setup:
    """Its toolchains and system packages come before our install, and its builds after."""
    before, after = Setup(), Setup()
    for own in _models(scan):
        lines = own_ci.lines_of(own)
        before = before.then(Setup(lines.tools, actions=own_ci.actions_of(own)))
        after = after.then(Setup(lines=lines.lines))
    return before.then(scan.setup).then(after)


def set_up_choice(scan: Scan, service: str) -> Pick:
    models = _models(scan) if service == "github" else list(filter(None, [read_pipeline(scan.files).tests]))
    why = f"as in {' and '.join(map(str, models))}" if models else "from the manifests and lock files"
    setup = _as_the_project_does(scan) if service == "github" else scan.setup
    steps = [action.uses.partition("@")[0] for action in setup.actions if service == "github"]
    return Pick("ci set-up", "; ".join([*steps, *setup.lines]) or "nothing", why)


def left_to_do(project: Project, scan: Scan, service: str, source: Source) -> Iterator[str]:
    if source.is_local:
        yield f"{source.url} exists only on this machine; others will need a URL that they can reach"
    elif service == "github" and source.action:
        yield f"if {source.url_for_ci} is private, share it in its Settings > Actions > General > Access"
    else:
        yield f"CI must be able to read {source.url_for_ci} without a password"
    if service == "github":
        yield from _not_followed(scan)
    for stage in gitlab.missing_stages(project.disk):
        yield f"GitLab will refuse the pipeline until `stages:` in {gitlab.MAIN} lists {stage}, which our jobs name"


def _not_followed(scan: Scan) -> Iterator[str]:
    """A test job's variables, such as the address of its database, must not reach a deploy."""
    for own in _models(scan):
        if rest := own_ci.not_copied(own):
            yield f"{own} also has {first_few(rest, 4)}; copy what the tests need to our jobs that run them"
