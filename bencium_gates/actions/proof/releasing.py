"""What `deploy` and `rollback` share: a command that acts on the live system, then its health check."""

from bencium_gates.actions.proof.health import COMMAND_SECONDS, check_health
from bencium_gates.actions.proof.runner import Job, Runner, with_url
from bencium_gates.cli.terminal import tell
from bencium_gates.formats.environments import Environment
from bencium_gates.receipts.deploy import ActFacts

_MARGIN_SECONDS = 2  # in which a command that has timed out is ended


def act(label: str, command: str, environment: Environment, runner: Runner) -> ActFacts:
    result = runner.run(Job(with_url(command, runner.env.get("DEPLOY_URL")), environment.timeout, label, acts=True))
    failed: ActFacts = {"stage": "command", "result": "FAILED", "interrupted": runner.interrupted}
    facts = after_command(environment, runner) if result.passed else failed
    facts["run"] = result._replace(cmd=command).facts()
    return facts


def after_command(environment: Environment, runner: Runner) -> ActFacts:
    facts: ActFacts = {"stage": "complete", "result": "PASSED"}
    if environment.health:
        facts["health"] = check_health(environment.health, environment, runner)
        if not facts["health"]["passed"]:
            facts["stage"], facts["result"] = "health", "FAILED"
    else:
        tell(f"  skipped: health ({environment.key('health')} is not set)")
    facts["interrupted"] = runner.interrupted
    return facts


def time_limit(environment: Environment) -> float:
    """The longest that its command and health check can take."""
    tries = environment.health_tries if environment.health else 0
    return environment.timeout + _MARGIN_SECONDS + tries * (environment.health_interval + COMMAND_SECONDS)
