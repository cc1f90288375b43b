"""What a request does: on its own branch it lets work go on, and in the audit it says why a yes is wanted."""

from collections.abc import Iterable, Iterator, Sequence

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import NAME
from bencium_gates.core.text import printable
from bencium_gates.core.tree import Tree
from bencium_gates.formats.plans import plan_slug
from bencium_gates.git import branches
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.permission import permit
from bencium_gates.receipts.request import Request


def is_off_default(repo: Repository) -> bool:
    return branches.default_branch(repo) not in (None, branches.current_branch())


def open_requests(repo: Repository, tree: Tree) -> list[Request]:
    """Those that this branch has made, newest first. One that has reached the default branch opens nothing."""
    paths = Request.paths(tree)
    if not paths or not is_off_default(repo):
        return []
    shared = [repo.tree(tip) for tip in branches.tips(repo, branches.default_branch(repo) or "")]
    return list(Request.intact_at(tree, (path for path in paths if not any(other.has(path) for other in shared))))


def asked_for(requests: Sequence[Request], findings: Iterable[Finding]) -> Iterator[Finding]:
    return (f for f in findings if permit(requests, f) or any(request.plans_for(f) for request in requests))


def with_reasons(findings: list[Finding], change: Change) -> list[Finding]:
    """Each refusal that a request in the change speaks of opens its help with the request's reason."""
    for request in reversed(Request.added(change)):
        why = printable(f"this waits for a person's yes; {request.by} asked for it: {request.facts['reason']}")
        if plan := request.facts.get("plan"):
            why += printable(f"; they give it with `{NAME} approve {plan_slug(plan)}`")
        findings = [
            f._replace(request=why) if f.blocks and (request.names(f) or request.plans_for(f)) else f for f in findings
        ]
    return findings
