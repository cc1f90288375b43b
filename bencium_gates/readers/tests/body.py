"""What the body of a test does, in any language: which assertions can fail it, and whether it skips itself."""

from typing import NamedTuple

from bencium_gates.readers.syntax import Node, children, field, text, tokens
from bencium_gates.readers.tests.dialect import Dialect, Link, Skip
from bencium_gates.readers.tests.truth import fixed_truth, is_tautology

EARLY_RETURN = Skip("an early return", always=False)
UNREAD = Skip("code that is nested too deeply to read", always=False)  # which may hold anything
_PASSES_ERROR_ON = ("reject", "fail", "append", "push", "add", "set")
_EMPTY_RESULTS = ("", "None", "True", "true", "undefined", "Ok(())", "done()")
_SHORT = 200  # bytes
_MAX_KNOWN = 20_000
_MAX_DEPTH = 120  # of blocks and calls, so that the stack is safe


class Assertion(NamedTuple):
    name: str
    spelling: bytes


def unformatted(code: bytes) -> bytes:
    """The same however it is formatted."""
    return code.translate(None, b" \t\n,;()'\"")


class _Place(NamedTuple):
    muted: str = ""  # why no assertion counts here
    sometimes: bool = False
    in_subtest: bool = False
    blocks: int = 0


_OUTERMOST = _Place()
_short_statements: dict[object, "Body"] = {}  # most lines of a test are in other tests too


class Body:
    """`live` assertions can fail the test. `inert` ones cannot, and are listed by the reason."""

    def __init__(self, nodes: list[Node], dialect: Dialect, place: _Place = _OUTERMOST) -> None:
        self.live: list[Assertion] = []
        self.inert: list[str] = []
        self.skips: list[Skip] = []
        self.calls: set[str] = set()
        self.ways_to_fail = 0  # that are not spelt as assertions
        self._reports = 0  # anything by which a handler may make an error known
        self._dialect = dialect
        self._depth = 0
        self._read(nodes, place)
        if place is _OUTERMOST:
            self.calls.update(text(node) for node in nodes if node.type == "identifier")  # `it("a", check)`

    def _read(self, nodes: list[Node], place: _Place) -> None:
        if self._depth >= _MAX_DEPTH:
            self.skips.append(UNREAD)
            return
        self._depth += 1
        roles, waiting = self._dialect.roles, nodes[::-1]
        while waiting:
            node = waiting.pop()
            if (role := roles.get(node.type)) is not None:
                _READERS[role](self, node, place)
            elif node.named_child_count:
                waiting += node.named_children[::-1]
        self._depth -= 1

    def _read_block(self, block: Node, place: _Place) -> None:
        place = _Place(place.muted, place.sometimes, place.in_subtest, place.blocks + 1)
        for statement in block.named_children:
            code = statement.text or b""
            if len(code) < _SHORT and b"return" not in code and not statement.has_error:
                self._read_short(statement, code, place)
                continue
            self._read([statement], place)
            if b"return" in code and _always_leaves(statement):
                place = place._replace(muted="follows an early return")

    def _read_short(self, statement: Node, code: bytes, place: _Place) -> None:
        """Without a return, what it does depends neither on the statements around it nor on how many blocks are."""
        key = (code, self._dialect, place.muted, place.sometimes, place.in_subtest)
        if (part := _short_statements.get(key)) is None:
            if len(_short_statements) > _MAX_KNOWN:
                _short_statements.clear()
            part = _short_statements[key] = Body([statement], self._dialect, place)
        self.live += part.live
        self.inert += part.inert
        self.skips += part.skips
        self.calls |= part.calls
        self.ways_to_fail += part.ways_to_fail
        self._reports += part._reports

    def _read_branch(self, branch: Node, place: _Place) -> None:
        truth = _condition(branch)
        governed = field(branch, "consequence") or field(branch, "body")
        if truth is None and place.blocks == 1 and not self.live and _returns_nothing(governed):
            self.skips.append(EARLY_RETURN)
        inside = place if truth else place._replace(sometimes=True)
        for part in branch.named_children:
            never = truth is False and part == governed
            self._read([part], inside._replace(muted="is in a branch that never runs") if never else inside)

    def _read_sometimes(self, node: Node, place: _Place) -> None:
        self._read(node.named_children, place._replace(sometimes=True))

    def _read_try(self, node: Node, place: _Place) -> None:
        body = field(node, "body")
        swallowed = None
        for part in (part for part in node.named_children if part != body):
            reports = self._reports
            self._read([part], place._replace(sometimes=True))
            if swallowed is None and self._dialect.catches_assertions(part):
                swallowed = self._reports == reports
        self._read([body] if body else [], _swallowing(place) if swallowed else place)

    def _read_with(self, node: Node, place: _Place) -> None:
        self._read(node.named_children, _swallowing(place) if self._dialect.catches_assertions(node) else place)

    def _read_assert(self, statement: Node, place: _Place) -> None:
        is_trivial = fixed_truth(next(iter(children(statement)), None)) is True
        self._note_assertion("assert", statement, place, is_trivial)
        self._read(statement.named_children, place)

    def _read_throw(self, statement: Node, place: _Place) -> None:
        self.ways_to_fail += not place.muted
        self._reports += 1
        for error in children(statement)[:1]:
            self._read_chain(error, place, arguments=[])  # a class that is raised is called

    def _read_chain(self, node: Node, place: _Place, arguments: list[Node] | None = None) -> None:
        links, start = self._dialect.chain(node, arguments)
        if start is not None:
            self._read([start], place)
        for index, link in enumerate(links):
            if self._dialect.asserts(link) and (link.arguments is not None or len(links) > index + 1):
                self._note_assertion(link.name, node, place, is_tautology(links[index:]))
            elif link.arguments is not None:
                self._note_call(link, place)
            if link.arguments:
                self._read_arguments(link, place)

    def _read_arguments(self, link: Link, place: _Place) -> None:
        """Most arguments are data, and nothing is done in one without a bracket."""
        if active := [given for given in link.arguments or () if given.child_count and b"(" in (given.text or b"")]:
            self._read(active, place._replace(in_subtest=True) if self._dialect.is_subtest(link) else place)

    def _note_assertion(self, name: str, node: Node, place: _Place, is_trivial: bool) -> None:
        self._reports += 1
        if not (place.muted or is_trivial):
            self.live.append(Assertion(name, unformatted(node.text or b"")))
        elif not place.in_subtest:  # which answers for itself
            self.inert.append(place.muted or "is trivially true")

    def _note_call(self, link: Link, place: _Place) -> None:
        dialect = self._dialect
        if link.name in dialect.skipping_calls and (not link.owner or link.owner in dialect.runners):
            if not place.in_subtest and (skip := dialect.skip(link)):
                self.skips.append(Skip(skip.spelling, skip.always and not place.sometimes))
        elif not place.muted:
            can_fail = dialect.can_fail(link)
            self.calls.add(link.name)
            self.ways_to_fail += can_fail
            self._reports += can_fail or link.name in _PASSES_ERROR_ON


_READERS = {
    "block": Body._read_block,
    "branch": Body._read_branch,
    "sometimes": Body._read_sometimes,
    "call": Body._read_chain,
    "member": Body._read_chain,
    "assert": Body._read_assert,
    "throw": Body._read_throw,
    "try": Body._read_try,
    "with": Body._read_with,
}


def _condition(branch: Node) -> bool | None:
    return fixed_truth(field(branch, "condition"))


def _swallowing(place: _Place) -> _Place:
    return place._replace(muted="has its failure swallowed")


def _always_leaves(statement: Node) -> bool:
    branch = statement.named_children[0] if statement.type == "expression_statement" else statement
    return _returns_nothing(field(branch, "consequence") if _condition(branch) else statement)


def _returns_nothing(node: Node | None) -> bool:
    """Whether this is a `return` with no result to speak of, or a block of just that."""
    if node is None or node.descendant_count > 16 or b"return" not in (node.text or b""):
        return False
    first, _, result = " ".join(token for token in tokens(node) if token not in "{};").partition(" ")
    return first == "return" and result.replace(" ", "") in _EMPTY_RESULTS
