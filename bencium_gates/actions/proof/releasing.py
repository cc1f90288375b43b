"""What `deploy` and `rollback` share: a command that acts on the live system, then its health check."""

from bencium_gates.actions.proof.health import check_health
from bencium_gates.actions.proof.runner import Job, Runner, with_url
from bencium_gates.cli.terminal import tell
from bencium_gates.formats.config import Config
from bencium_gates.receipts.deploy import ActFacts


def act(label: str, command: str, config: Config, runner: Runner) -> ActFacts:
    result = runner.run(Job(with_url(command, runner.env.get("DEPLOY_URL")), config.deploy_timeout, label, acts=True))
    facts: ActFacts = {"run": result._replace(cmd=command).facts(), "stage": "command", "result": "FAILED"}
    if result.passed and config.health:
        facts["health"], facts["stage"] = check_health(config.health, config, runner), "health"
    elif result.passed:
        tell("  skipped: health (deploy.health is not set)")
    if result.passed and ("health" not in facts or facts["health"]["passed"]):
        facts["stage"], facts["result"] = "complete", "PASSED"
    facts["interrupted"] = runner.interrupted
    return facts
