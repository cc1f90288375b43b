"""Whether an expression or an assertion comes out the same whatever the code under test does."""

from bencium_gates.readers.syntax import STRINGS, Node, children, text, tokens
from bencium_gates.readers.tests.dialect import Link

_TRUE = ("True", "true")
_FALSE = ("False", "false", "0", "None", "null", "nil", "undefined", '"')
_DECIDED_BY = {"or": True, "||": True, "and": False, "&&": False}
_EQUALS = ("==", "===", "is", ">=", "<=")
_EQUALITY_CHECKS = ("equal", "equals", "eq", "is", "same", "strictequal", "deepequal", "deepstrictequal")
_EQUALITY_MATCHERS = ("toBe", "toEqual", "toStrictEqual", "equal", "isEqualTo")
_PASSES_ON = {
    **dict.fromkeys(("", "true", "ok", "istrue", "isok", "isnotnone", "notnull", "notnil"), True),
    **dict.fromkeys(("false", "isfalse", "isnone", "null", "nil", "noerror"), False),
}
_MAX_NODES = 200  # a tautology is short, and the limit bounds the recursion


def fixed_truth(node: Node | None) -> bool | None:
    """The truth of an expression that does not depend on the code under test; None if it does."""
    if node is None or node.descendant_count > _MAX_NODES:
        return None
    match [part.type for part in node.children], children(node):
        case ["(", _, ")"], [inner]:
            return fixed_truth(inner)
        case ["(", _, ",", *_], _:
            return True  # a tuple
        case ["not" | "!", _], [operand]:
            truth = fixed_truth(operand)
            return None if truth is None else not truth
        case [_, operator, _], [left, right] if operator in _DECIDED_BY:
            return _either(_DECIDED_BY[operator], fixed_truth(left), fixed_truth(right))
        case [_, operator, _], [left, right] if operator in _EQUALS:
            return _compared(left, operator, right)
    return _constant_truth(node)


def is_tautology(chain: list[Link]) -> bool:
    """Whether an assertion such as `assert.equal(1, 1)` or `expect(a).toBe(a)` cannot fail."""
    names = [link.name for link in chain]
    arguments = [argument for link in chain for argument in link.arguments or ()]
    if not arguments:
        return False
    if names[0] in ("expect", "assertThat") and len(names) > 1:
        checks_owner = names[0] == "expect" and chain[0].owner  # `request(app).expect(200)`
        return not checks_owner and _matches_always(names, arguments)
    return _checks_nothing(names[-1].lower().removeprefix("assert").strip("_"), arguments)


def _matches_always(names: list[str], arguments: list[Node]) -> bool:
    if "not" in names or names[1] in ("assertions", "fail", "unreachable"):
        return False
    if fixed_truth(arguments[0]) is not None:
        return sorted(map(text, arguments)) != ["false", "true"]  # an idiom for "must not get here"
    return names[-1] in _EQUALITY_MATCHERS and len(arguments) == 2 and _same_value(*arguments)


def _checks_nothing(check: str, arguments: list[Node]) -> bool:
    if len(arguments) > 1 and arguments[0].text == b"t":
        arguments = arguments[1:]  # testify hands over the test first
    first = arguments[0]
    if check in _EQUALITY_CHECKS:
        return len(arguments) > 1 and (_same_value(first, arguments[1]) or all(map(_is_constant, arguments)))
    subject = arguments[-1] if first.type in STRINGS else first  # JUnit 4 puts the message first
    return check in _PASSES_ON and fixed_truth(subject) is _PASSES_ON[check]


def _constant_truth(node: Node) -> bool | None:
    return " ".join(tokens(node)) not in _FALSE if _is_constant(node) else None


def _either(decisive: bool, *truths: bool | None) -> bool | None:
    if decisive in truths:
        return decisive
    return None if None in truths else not decisive


def _compared(left: Node, operator: str, right: Node) -> bool | None:
    if _same_value(left, right):
        return True
    if (operator, right.text) == (">=", b"0"):
        measure = text(left)
        if measure.startswith("len(") or measure.endswith((".length", ".len()", ".size()")):
            return True
    return operator in (">=", "<=") if _is_constant(left) and _is_constant(right) else None


def _is_constant(node: Node) -> bool:
    if node.type in STRINGS:
        return not any(part.type in ("interpolation", "template_substitution") for part in node.named_children)
    if node.named_child_count:
        return node.descendant_count <= _MAX_NODES and all(map(_is_constant, children(node)))
    token = text(node)
    return token in _TRUE or token in _FALSE or not (token[:1].isalpha() or token[:1] in "_$")


def _same_value(left: Node, right: Node) -> bool:
    if left.descendant_count != right.descendant_count or left.type != right.type:
        return False
    spelling = tokens(left)
    return "(" not in spelling and spelling == tokens(right)  # two calls may differ
