"""How a language spells what matters in the body of a test. The defaults are what most grammars have in common."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from bencium_gates.readers.syntax import Node, children, field, text

# What a kind of node is to the reader of bodies.
Role = Literal["block", "branch", "sometimes", "call", "member", "assert", "throw", "try", "with"]
_MAX_LINKS = 200  # what is left of a longer chain is the expression that it starts from


class Skip(NamedTuple):
    spelling: str
    always: bool


class Link(NamedTuple):
    """One name in a chain such as `expect(total).not.toBe(7)`. `arguments` is None where it is not called."""

    owner: str
    name: str
    arguments: list[Node] | None


class Dialect:
    roles: Mapping[str, Role] = {
        "block": "block",
        "if_statement": "branch",
        "while_statement": "branch",
        "call_expression": "call",
        "assert_statement": "assert",
        "throw_statement": "throw",
        "try_statement": "try",
    }
    asserting_calls: tuple[str, ...] = ()  # besides any whose name holds "assert"
    asserting_objects: tuple[str, ...] = ()
    skipping_calls: tuple[str, ...] = ()
    runners: tuple[str, ...] = ()  # what a skipping call may be called on: `query.skip(10)` is no skip

    def split_call(self, call: Node) -> tuple[Node | None, list[Node]]:
        """What is called, and with what."""
        return field(call, "function"), children(field(call, "arguments"))

    def split_member(self, member: Node) -> tuple[Node | None, str]:
        """The object, and the name that is looked up in it."""
        return member.named_child(0), text(member.child(member.child_count - 1))

    def asserts(self, link: Link) -> bool:
        if link.arguments is None:
            return link.name in self.asserting_objects
        return link.name in self.asserting_calls or "assert" in link.name.lower()

    def skip(self, link: Link) -> Skip | None:
        """Asked only about `skipping_calls`."""
        return Skip(link.name, always=True)

    def can_fail(self, link: Link) -> bool:
        """Whether a call that is no assertion can fail the test all the same."""
        return False

    def is_subtest(self, link: Link) -> bool:
        return False

    def catches_assertions(self, handler: Node) -> bool:
        """Whether a part of a "try", or the whole of a "with", stops a failed assertion."""
        return False

    def skips_old_row(self, old: list[Node], new: list[Node]) -> bool:
        """Whether a row of a test's table that used to run is now marked to be skipped."""
        return False

    def chain(self, node: Node | None, arguments: list[Node] | None = None) -> tuple[list[Link], Node | None]:
        """The links of a chain from left to right, and the expression that it starts from, if that is not a name."""
        parts: list[tuple[str, list[Node] | None]] = []
        for _ in range(_MAX_LINKS):
            if node is None or (role := self.roles.get(node.type)) not in ("call", "member"):
                break
            if role == "call":
                callee, given = self.split_call(node)
                arguments = given + arguments if arguments else given
                if callee is not node:
                    node = callee
                    continue
            node, name = self.split_member(node)
            parts.append((name, arguments))
            arguments = None
        if node is not None:
            is_name = not node.child_count
            parts.append((text(node) if is_name else "?", arguments))
            node = None if is_name else node
        return _linked(parts[::-1]), node


def _linked(parts: list[tuple[str, list[Node] | None]]) -> list[Link]:
    links, owner = [], ""
    for name, arguments in parts:
        links.append(Link(owner, name, arguments))
        owner = name
    return links
