"""What a GitHub workflow does with us."""

import re
from collections.abc import Iterator
from typing import Any

from bencium_gates.formats.yaml_file import as_list, as_mapping, load_yaml
from bencium_gates.hosts.scripts import read_script
from bencium_gates.hosts.wiring import Wiring

_RUNS_REGARDLESS = r"always\(|failure\(|cancelled\("
# The action's other gates end in the deploy gate.
_GATES = {"audit": "audit", "replay": "replay", **dict.fromkeys(("replay-needed", "record", "recheck", "install"), "")}
_USUAL_TARGETS = {"main", "master", "trunk", "*", "**"}


def read_workflow(data: bytes) -> Wiring:
    workflow, wiring = as_mapping(load_yaml(data)), Wiring()
    wiring.jobs = {name: as_mapping(job) for name, job in as_mapping(workflow.get("jobs")).items()}
    for name, job in wiring.jobs.items():
        wiring.waits[name] = set()
        for step in map(as_mapping, as_list(job.get("steps"))):
            if gates := _read_step(step, wiring):
                wiring.waits[name] |= gates
                wiring.guards |= gates
                wiring.holes.update(*map(_escapes, (workflow, _unless_harmless(job, workflow), step)))
    _read_events(workflow.get("on"), wiring)
    _follow_needs(wiring.jobs, wiring.waits)
    return wiring


def _is(value: Any, word: str) -> bool:
    return str(value).lower() == word


def _read_step(step: dict[str, Any], wiring: Wiring) -> set[str]:
    source, _, revision = str(step.get("uses", "")).partition("@")
    inputs = as_mapping(step.get("with"))
    if "bencium" not in source.lower() and not (source.endswith("/ci") and "gate" in inputs):
        return read_script(str(step.get("run", "")), wiring)
    wiring.pins[source] = revision
    gate = _GATES.get(str(inputs.get("gate")).lower(), "deploy-gate")
    if gate == "deploy-gate" and _is(inputs.get("rerun", "true"), "true"):
        wiring.guards.add("deploy-gate --rerun")
    if inputs.get("allowed-signers"):
        wiring.guards.add(f"{gate} --allowed-signers")
    if _is(inputs.get("allow-override"), "true"):
        wiring.holes.add("allow-override: true")
    return {gate} - {""}


def _unless_harmless(job: dict[str, Any], workflow: dict[str, Any]) -> dict[str, Any]:
    """Skipping a job skips those that need it, so its condition lets nothing through but a required check."""
    condition, on = str(job.get("if", "")), workflow.get("on")
    is_a_check = not {"pull_request", "merge_group"}.isdisjoint(map(str, on if isinstance(on, dict) else as_list(on)))
    runs_more = re.fullmatch(r"(\$\{\{)? *(always\(\)|! *cancelled\(\)) *(\}\})?", condition)
    is_harmless = runs_more or not (is_a_check or _is(condition, "false"))
    return {key: value for key, value in job.items() if key != "if" or not is_harmless}


def _escapes(holder: dict[str, Any]) -> Iterator[str]:
    """The settings of a workflow, job or step that can keep a gate in it from refusing."""
    override = as_mapping(holder.get("env")).get("OVERRIDE")
    if override and "inputs." not in str(override):
        yield f"OVERRIDE: {override}"
    if "if" in holder:
        yield "if: false" if _is(holder["if"], "false") else f"if: {holder['if']}"
    if not _is(holder.get("continue-on-error", "false"), "false"):
        yield f"continue-on-error: {holder['continue-on-error']}"


def _read_events(on: Any, wiring: Wiring) -> None:
    """A deploy that starts less often is no weaker, but an audit that does is."""
    events = on if isinstance(on, dict) else dict.fromkeys(map(str, as_list(on)))
    wiring.is_by_hand_only = events.keys() <= {"workflow_dispatch"}
    for event in events.keys() & {"pull_request", "merge_group"} if "audit" in wiring.guards else ():
        wiring.guards.add(f"audit on {event}")
        filters = as_mapping(events[event])
        wiring.holes.update(f"{event} {key}: {value}" for key, value in filters.items() if _narrows(event, key, value))


def _narrows(event: str, key: str, value: Any) -> bool:
    listed = set(map(str, as_list(value)))
    if key == "types":
        return event == "pull_request" and not listed >= {"opened", "synchronize"}
    return listed.isdisjoint(_USUAL_TARGETS) if key == "branches" else True


def _follow_needs(jobs: dict[str, dict[str, Any]], waits: dict[str, set[str]]) -> None:
    followers: dict[str, list[str]] = {}
    for name, job in jobs.items():
        for need in as_list(job.get("needs")) if not re.search(_RUNS_REGARDLESS, str(job.get("if", ""))) else ():
            followers.setdefault(str(need), []).append(name)
    pending = list(jobs)
    while pending:
        need = pending.pop()
        for follower in followers.get(need, ()):
            if not waits[need] <= waits[follower]:
                waits[follower] |= waits[need]
                pending.append(follower)
