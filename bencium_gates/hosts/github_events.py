"""What GitHub tells a run about itself."""

import json
import os
import re
from typing import Any

from bencium_gates.core.errors import GateError
from bencium_gates.hosts.host import CIRun


def read_run() -> CIRun:
    event, ref = _event(), os.environ.get("GITHUB_REF", "")
    default = (event.get("repository") or {}).get("default_branch")
    branch = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None
    run = CIRun(None, default and str(default), branch, event.get("before"), _started_by(event))
    try:
        return _with_pull_request(run, event)
    except (KeyError, TypeError):
        raise GateError("the event names no base and head commit", path=os.environ["GITHUB_EVENT_PATH"]) from None


def _event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        return {}
    try:
        with open(path, "rb") as file:
            return dict(json.load(file))
    except (ValueError, TypeError) as error:
        raise GateError(f"not a GitHub event: {error}", path=path) from None


def _with_pull_request(run: CIRun, event: dict[str, Any]) -> CIRun:
    if pull := event.get("pull_request"):
        ends = str(pull["base"]["sha"]), str(pull["head"]["sha"])
        run = run._replace(pull_request=ends, target_branch=pull["base"].get("ref"), is_from_fork=is_from_fork(pull))
        return run._replace(number=pull.get("number"))
    if queue := event.get("merge_group"):
        number = re.search(r"/pr-(\d+)-[0-9a-f]+$", queue.get("head_ref", ""))
        ends = str(queue["base_sha"]), str(queue["head_sha"])
        return run._replace(pull_request=ends, number=int(number[1]) if number else None, is_queued=True)
    return run


def is_from_fork(pull: dict[str, Any]) -> bool:
    """A fork that has been deleted is null."""
    head, base = ((pull[end].get("repo") or {}).get("full_name") for end in ("head", "base"))
    return bool(head != base)


def _started_by(event: dict[str, Any]) -> str | None:
    """Running an old manual run again says nothing of what has happened since."""
    told = os.environ.get
    is_by_hand = told("GITHUB_EVENT_NAME") == "workflow_dispatch" and told("GITHUB_RUN_ATTEMPT", "1") == "1"
    return told("GITHUB_ACTOR") if is_by_hand and (event.get("sender") or {}).get("type") != "Bot" else None
