"""The health check after a deploy or a rollback: a URL or a command, with retries."""

from __future__ import annotations

import time
from collections.abc import Callable
from http.client import HTTPException
from typing import Any
from urllib.request import Request, urlopen

from bencium_gates import __version__
from bencium_gates.evidence.runner import Job, Runner
from bencium_gates.evidence.trial import with_url
from bencium_gates.harness.config import Config

_REQUEST_SECONDS, _COMMAND_SECONDS = 10, 60


def check_health(check: str, config: Config, runner: Runner, tell: Callable[[str], None]) -> dict[str, Any]:
    url = runner.env.get("DEPLOY_URL")
    address = check.replace("{{deploy_url}}", url or "")
    is_url = address.lower().startswith(("http://", "https://"))
    tries, passed = 0, False
    while not passed and tries < config.health_tries and not runner.interrupted:
        with runner.interruptible():
            time.sleep(config.health_interval if tries else 0)
        if runner.interrupted:
            break
        tries += 1
        label = f"health, try {tries} of {config.health_tries}"
        if is_url:
            with runner.interruptible():
                failure = _request(address)
                passed = failure is None
                tell(f"  {failure or 'passed'}: {label}")
        else:
            passed = runner.run(Job(with_url(check, url), _COMMAND_SECONDS, label)).passed
    return {"check": check, "tries": tries, "passed": passed}


def _request(address: str) -> str | None:
    """Why the address is not healthy, if it is not."""
    try:
        request = Request(address, headers={"User-Agent": f"bencium-gates/{__version__}"})
        with urlopen(request, timeout=_REQUEST_SECONDS):
            return None
    except (OSError, HTTPException, ValueError) as error:
        return str(error)
