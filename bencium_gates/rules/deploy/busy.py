"""One deploy at a time."""

from collections.abc import Iterator
from math import ceil

from bencium_gates.core.finding import Finding
from bencium_gates.core.text import count
from bencium_gates.rules.deploy import deploy_rule
from bencium_gates.rules.deploy.destination import Destination, described


def _check(to: Destination) -> Iterator[Finding]:
    for deploy in to.standing.unfinished:
        if (left := to.seconds_left(deploy)) > 0 and not to.is_resumed(deploy):
            headline = f"another deploy to {to.environment.name} has started, and has not ended"
            wait = f"wait for it to end, or at most {count(ceil(left / 60), 'minute')}"
            help = wait, to.resume("or, if you know that it has stopped")
            yield Finding(RULE, headline, deploy.path, described(deploy), help=help)


RULE = deploy_rule("deploy/busy", _check)
