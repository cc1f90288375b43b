"""An old branch, or an old workflow run, must not replace a newer release."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, then
from bencium_gates.rules.deploy import deploy_rule
from bencium_gates.rules.deploy.destination import Destination, described


def _check(to: Destination) -> Iterator[Finding]:
    for release in () if to.environment.preview else to.standing.releases:
        if not to.contains(release) and not to.is_resumed(release):
            headline = (
                f"this content lacks what {'is' if release.has_ended else 'may be'} live in {to.environment.name}"
            )
            merge = Fix(
                "bring it in (whoever deployed it may have to push it first), and verify",
                then(("git", "fetch"), ("git", "merge", release.commit or "<it>")),
            )
            help = merge, to.resume("or, if it is meant to be replaced")
            yield Finding(RULE, headline, release.path, described(release), help=help)


RULE = deploy_rule("deploy/outdated", _check)
