"""What a hook runner's configuration or a CI definition does with us."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bencium_gates.harness.hook_ids import HOOK_IDS
from bencium_gates.harness.paths import PRE_COMMIT_CONFIG, is_workflow
from bencium_gates.harness.yaml_file import load_yaml
from bencium_gates.model import parse_file

_CALL = re.compile(r"""bencium[-_]gates[)"']* +(hook +[a-z-]+|audit|deploy-gate|deploy)(?![\w-])(.*)""")
_INSTALL = re.compile(r"""git\+([a-z]+://[^\s"']+)@([^\s"'@]+)""")
_OFF = re.compile(r"(?i)^\s*(allow_failure|skip): *true\s*$")
LEFTHOOK_REQUIRED = "assert_lefthook_installed: true"
_RUNS_REGARDLESS = re.compile(r"always\(|failure\(|cancelled\(")
_HEEDLESS = "a failure ignored: "
_USUAL_TARGETS = {"main", "master", "trunk", "*", "**"}


@dataclass
class Wiring:
    guards: set[str] = field(default_factory=set)  # losing one is a weakening
    holes: set[str] = field(default_factory=set)  # and so is gaining one
    pins: dict[str, str] = field(default_factory=dict)  # where we come from, and at which revision
    waits: dict[str, set[str]] = field(default_factory=dict)  # job: the gates that must pass before it ends
    jobs: dict[str, dict[str, Any]] = field(default_factory=dict)
    is_by_hand_only: bool = False

    @property
    def ignores_failure(self) -> bool:
        holes = (hole.lower() for hole in self.holes)
        return any(
            hole.startswith(_HEEDLESS)
            or hole in ("set +e", "continue-on-error: true", "allow_failure: true", "if: false")
            for hole in holes
        )


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _is(value: Any, word: str) -> bool:
    return str(value).lower() == word


def _is_heedless(before: str, after: str) -> bool:
    """Whether the shell may go on after this call fails. A pipe hides the failure too, without pipefail."""
    is_tested = re.search(r"(?:^|[\s:])(?:if|while|until|!)\s", before)
    return bool(is_tested or ("|" in after and not re.search(r"\|\|.*\bexit(?! 0)", after)))


def _read_script(script: str, wiring: Wiring) -> set[str]:
    """The gates that a script, or one job or hook of a runner, calls."""
    calls: set[str] = set()
    switches = set()
    for line in script.splitlines():
        line = line.partition(" #")[0]
        if line.lstrip().startswith("#"):
            continue
        if (install := _INSTALL.search(line)) and "bencium" in line:
            wiring.pins[install[1]] = install[2]
        if _OFF.match(line) or (line.strip() in ("exit 0", "set +e") and not calls):
            switches.add(line.strip())
        if line.strip() == LEFTHOOK_REQUIRED:
            wiring.guards.add(f"with {LEFTHOOK_REQUIRED}")
        if (call := _CALL.search(line)) and not re.match(r"[\s-]*(echo|:|true) ", line):
            verb, rest = " ".join(call[1].split()), call[2]
            calls |= {"audit", "deploy-gate"} if verb == "deploy" else {verb}
            wiring.guards.update(f"{verb} {flag}" for flag in ("--rerun", "--allowed-signers") if flag in rest)
            if _is_heedless(line[: call.start()], rest):
                wiring.holes.add(f"{_HEEDLESS}{verb}{rest.rstrip()}")
            elif re.search(r"--allow-override|--help", rest) or (verb == "audit" and re.match(r" +[^-\s]", rest)):
                wiring.holes.add(f"{verb}{rest.rstrip()}")
    wiring.holes |= switches if calls else set()
    return calls


def _read_step(step: dict[str, Any], wiring: Wiring) -> set[str]:
    source, _, revision = str(step.get("uses", "")).partition("@")
    inputs = _mapping(step.get("with"))
    if "bencium" not in source.lower() and not (source.endswith("/ci") and "gate" in inputs):
        return _read_script(str(step.get("run", "")), wiring)
    wiring.pins[source] = revision
    gate = "audit" if _is(inputs.get("gate"), "audit") else "deploy-gate"
    if gate != "audit" and _is(inputs.get("rerun", "true"), "true"):
        wiring.guards.add("deploy-gate --rerun")
    if inputs.get("allowed-signers"):
        wiring.guards.add(f"{gate} --allowed-signers")
    if _is(inputs.get("allow-override"), "true"):
        wiring.holes.add("allow-override: true")
    return {gate}


def _narrows(event: str, key: str, value: Any) -> bool:
    listed = set(map(str, _sequence(value)))
    if key == "types":
        return event == "pull_request" and not listed >= {"opened", "synchronize"}
    return listed.isdisjoint(_USUAL_TARGETS) if key == "branches" else True


def _read_workflow(workflow: dict[str, Any], wiring: Wiring) -> None:
    wiring.jobs = jobs = {name: _mapping(job) for name, job in _mapping(workflow.get("jobs")).items()}
    for name, job in jobs.items():
        wiring.waits[name] = set()
        for step in map(_mapping, _sequence(job.get("steps"))):
            gates = _read_step(step, wiring)
            wiring.waits[name] |= gates
            for holder in (workflow, job, step) if gates else ():
                override = _mapping(holder.get("env")).get("OVERRIDE")
                wiring.holes.update([f"OVERRIDE: {override}"] if override and "inputs." not in str(override) else [])
                escapes = (key for key in ("if", "continue-on-error") if not _is(holder.get(key, "false"), "false"))
                wiring.holes.update(f"{key}: {holder[key]}" for key in escapes)
                wiring.holes.update(["if: false"] if _is(holder.get("if"), "false") else [])
    on = workflow.get("on")
    events = on if isinstance(on, dict) else dict.fromkeys(map(str, _sequence(on)))
    wiring.is_by_hand_only = events.keys() <= {"workflow_dispatch"}
    for gate in set().union(*wiring.waits.values()):
        wiring.guards.add(gate)
        # A deploy that starts less often is no weaker, but an audit that does is.
        for event in ("pull_request", "merge_group") if gate == "audit" else ():
            if event in events:
                wiring.guards.add(f"audit on {event}")
                filters = _mapping(events[event])
                wiring.holes.update(
                    f"{event} {key}: {filters[key]}" for key in filters if _narrows(event, key, filters[key])
                )
    _follow_needs(jobs, wiring.waits)


def _follow_needs(jobs: dict[str, dict[str, Any]], waits: dict[str, set[str]]) -> None:
    followers: dict[str, list[str]] = {}
    for name, job in jobs.items():
        for need in _sequence(job.get("needs")) if not _RUNS_REGARDLESS.search(str(job.get("if", ""))) else ():
            followers.setdefault(str(need), []).append(name)
    pending = list(jobs)
    while pending:
        need = pending.pop()
        for follower in followers.get(need, ()):
            if not waits[need] <= waits[follower]:
                waits[follower] |= waits[need]
                pending.append(follower)


def _read_pre_commit(config: dict[str, Any], wiring: Wiring) -> None:
    for repo in map(_mapping, _sequence(config.get("repos"))):
        for hook in map(_mapping, _sequence(repo.get("hooks"))):
            stage = HOOK_IDS.get(str(hook.get("id")))
            if stage and "entry" not in hook:
                wiring.pins[str(repo.get("repo"))] = str(repo.get("rev"))
                stages = map(str, _sequence(hook.get("stages", stage)))
                if stage in {f"pre-{name}" if name in ("commit", "push") else name for name in stages}:
                    wiring.guards.add(f"hook {stage}")
                wiring.holes.update(f"{hook['id']} {key}: {hook[key]}" for key in ("args", "always_run") if key in hook)
            else:
                wiring.guards.update(_read_script(str(hook.get("entry", "")), wiring))
    wiring.holes = {hole for hole in wiring.holes if not hole.lower().endswith("always_run: true")}


def read_wiring(path: str, data: bytes) -> Wiring:
    return parse_file(path, data, partial(_wiring, path))


def _wiring(path: str, data: bytes) -> Wiring:
    wiring = Wiring()
    if path == PRE_COMMIT_CONFIG:
        _read_pre_commit(_mapping(load_yaml(data)), wiring)
    elif is_workflow(path):
        _read_workflow(_mapping(load_yaml(data)), wiring)
    else:
        text = data.decode(errors="replace")
        for part in re.split(r"\n(?=[\w.])", text) if path.endswith((".yml", ".yaml")) else [text]:
            wiring.guards.update(_read_script(part, wiring))
    return wiring if wiring.guards or wiring.pins else Wiring(waits=wiring.waits, jobs=wiring.jobs)
