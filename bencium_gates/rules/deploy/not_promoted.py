"""Content reaches an environment only through the one before it."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import run
from bencium_gates.formats.environments import for_environment
from bencium_gates.rules.deploy import deploy_rule
from bencium_gates.rules.deploy.destination import Destination


def _check(to: Destination) -> Iterator[Finding]:
    if to.earlier and not to.earlier.has_passed(to.candidate.digest):
        name = to.earlier.environment
        headline = f"{to.environment.name} comes after {name}, where no deploy of this content stands as passed"
        yield Finding(RULE, headline, help=(run("deploy", *for_environment(name)),))


RULE = deploy_rule("deploy/not-promoted", _check)
