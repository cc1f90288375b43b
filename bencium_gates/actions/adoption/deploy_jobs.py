"""Finds a workflow's jobs that ship to production and wait for no gate."""

import os
import re
from collections.abc import Iterator
from typing import Any

from bencium_gates.formats.yaml_file import as_list, as_mapping, load_yaml
from bencium_gates.hosts.host import Protection
from bencium_gates.hosts.wiring import Wiring
from bencium_gates.readers.scripts.calls import calls
from bencium_gates.readers.scripts.shipping import ships

_PULL_REQUESTS = {"pull_request", "merge_group"}
_ONLY_FOR_THOSE = r"""(?:^|&&|\{\{)\s*github\.event_name\s*==\s*['"]pull_request['"](?!.*\|\|)"""
_NOT_PRODUCTION = {
    *("test", "tests", "e2e", "integration", "check", "lint", "validate", "dry", "plan", "notify"),
    *("preview", "review", "pr", "staging", "dev", "qa", "docs", "documentation", "storybook"),
}
_THROWAWAY_CLUSTER = r"\b(?:kind create|k3d cluster create|minikube start)\b|kind-action|setup-(?:kind|k3d|minikube)"


def ungated_deploys(path: str, data: bytes, wiring: Wiring, command: str | None) -> Iterator[Protection]:
    """A job that runs the configured command is one. By its name alone, a job is one unless something says not."""
    for name, job in wiring.jobs.items():
        if "deploy-gate" in wiring.waits[name] or re.search(_THROWAWAY_CLUSTER, str(job)):
            continue
        if (command and _runs(job, command)) or (_is_named_so(name, job) and _may_run_for_production(data, job)):
            fix = "make it `needs:` a job that runs our action with `gate: deploy`"
            yield Protection(f"job {name} in {path}", "it looks like a deploy, and waits for no gate", (fix,))


def _runs(job: dict[str, Any], command: str) -> bool:
    scripts = (str(as_mapping(step).get("run", "")) for step in as_list(job.get("steps")))
    return ships([call for script in scripts for call in calls(script, os.getcwd())], command, os.getcwd())


def _is_named_so(name: str, job: dict[str, Any]) -> bool:
    environment = as_mapping(job.get("environment")).get("name") or job.get("environment") or ""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+", f"{name} {environment}")}
    is_production = not words.isdisjoint(("prod", "production"))
    return "deploy" in name.lower() and (is_production or words.isdisjoint(_NOT_PRODUCTION))


def _may_run_for_production(workflow: bytes, job: dict[str, Any]) -> bool:
    """A workflow that others call is judged at the job that calls it."""
    on = as_mapping(load_yaml(workflow)).get("on")
    events = set(on if isinstance(on, dict) else map(str, as_list(on))) - {"workflow_call"}
    return not events <= _PULL_REQUESTS and not re.search(_ONLY_FOR_THOSE, str(job.get("if", "")))
