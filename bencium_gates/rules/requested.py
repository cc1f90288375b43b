"""The audit runs no tests. It learns of failing old ones from the request that asked for a yes to them."""

from collections.abc import Iterator
from functools import partial

from bencium_gates.core.finding import Finding, Later
from bencium_gates.core.tree import Tree
from bencium_gates.receipts.request import AskedFacts, Request
from bencium_gates.rules import changed_after_red, old_tests_fail
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.integrity import integrity_rule

OF_A_REPLAY_BY_ID = {rule.id: rule for rule in (old_tests_fail.RULE, changed_after_red.RULE)}
_UNDO = ("fix the code, and put the tests back as they were",)


def replayed_id(tree: Tree, path: str) -> str:
    return (tree.entry(path) or ("", ""))[1]


def _check(hearing: Hearing) -> Iterator[Finding]:
    for request in Request.added(hearing.change):
        for asked in request.facts["findings"]:
            if asked["rule"] in OF_A_REPLAY_BY_ID and not _has_moved_on(asked, hearing.change.new):
                rule = OF_A_REPLAY_BY_ID[asked["rule"]]._replace(advise=RULE.advise)
                facts = asked["headline"], asked["path"], asked["detail"], asked["subject"]
                yield Finding(rule, *facts, _UNDO, partial(_is_cured, asked), tests=tuple(asked["tests"]))


def _has_moved_on(asked: AskedFacts, tree: Tree) -> bool:
    """The request then says nothing of the file, and the next replay judges it afresh."""
    return replayed_id(tree, asked["path"]) != asked.get("replayed")


def _is_cured(asked: AskedFacts, later: Later) -> bool:
    return _has_moved_on(asked, later.tree)


RULE = integrity_rule(old_tests_fail.RULE.id, _check)
