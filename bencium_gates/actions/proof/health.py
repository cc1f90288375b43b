"""The health check after a deploy or a rollback: a URL or a command, with retries."""

import time
from http.client import HTTPException
from urllib.request import Request, urlopen

from bencium_gates import __version__
from bencium_gates.actions.proof.runner import Job, Runner, with_url
from bencium_gates.cli.terminal import tell
from bencium_gates.formats.environments import Environment
from bencium_gates.receipts.deploy import HealthFacts

_REQUEST_SECONDS, COMMAND_SECONDS = 10, 60


def check_health(check: str, environment: Environment, runner: Runner) -> HealthFacts:
    tries, passed = 0, False
    while not passed and tries < environment.health_tries:
        with runner.interruptible():
            time.sleep(environment.health_interval if tries and not runner.interrupted else 0)
        if runner.interrupted:
            break
        tries += 1
        passed = _is_healthy(check, runner, f"health, try {tries} of {environment.health_tries}")
    return {"check": check, "tries": tries, "passed": passed}


def _is_healthy(check: str, runner: Runner, label: str) -> bool:
    url = runner.env.get("DEPLOY_URL")
    address = check.replace("{{deploy_url}}", url or "")
    if not address.lower().startswith(("http://", "https://")):
        return runner.run(Job(with_url(check, url), COMMAND_SECONDS, label)).passed
    failure: str | None = "interrupted"
    with runner.interruptible():
        failure = _request(address)
    tell(f"  {failure or 'passed'}: {label}")
    return failure is None


def _request(address: str) -> str | None:
    """Why the address is not healthy, if it is not."""
    try:
        request = Request(address, headers={"User-Agent": f"bencium-gates/{__version__}"})
        with urlopen(request, timeout=_REQUEST_SECONDS):
            return None
    except (OSError, HTTPException, ValueError) as error:
        return str(error)
