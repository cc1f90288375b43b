"""Questions about a short run of tokens: its operands, and whether its value is fixed."""

from __future__ import annotations

from bencium_gates.readers.tests.source import CLOSERS, OPENERS

_TRUE = ("True", "true")
_FALSE = ("False", "false", "0", "None", "null", "nil", "undefined", '"')
_OPERATOR_WORDS = ("not", "is", "in", "and", "or")
_EQUALS = ("==", "===", "is", ">=", "<=")
_EQUALITY_CHECKS = ("equal", "equals", "eq", "is", "same", "strictequal", "deepequal", "deepstrictequal")
_TRUTH_CHECKS = ("", "true", "ok", "istrue", "isok", "isnotnone", "notnull", "notnil")
_FALSITY_CHECKS = ("false", "isfalse", "isnone", "null", "nil", "noerror")
_MAX_LENGTH = 200  # a tautology is short, and the limit bounds the recursion


def is_word(token: str) -> bool:
    return token[:1].isalpha() or token[:1] == "_"


def split(tokens: list[str], separators: tuple[str, ...]) -> list[list[str]]:
    """The non-empty runs between separators that are outside all brackets."""
    runs: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in OPENERS) - (token in CLOSERS)
        if depth == 0 and token in separators:
            runs.append([])
        else:
            runs[-1].append(token)
    return [run for run in runs if run]


def pair_up(tokens: list[str]) -> dict[int, int]:
    """The index of each opening bracket's partner. An unclosed one reaches the end."""
    partners, opened = {}, []
    for index, token in enumerate(tokens):
        if token in OPENERS:
            opened.append(index)
        elif token in CLOSERS and opened:
            partners[opened.pop()] = index
    return partners | dict.fromkeys(opened, len(tokens))


def fixed_truth(tokens: list[str]) -> bool | None:
    """The truth of an expression that does not depend on the code under test; None if it does."""
    if not tokens or len(tokens) > _MAX_LENGTH:
        return None
    for operators, decisive in ((("or", "||"), True), (("and", "&&"), False)):
        if len(operands := split(tokens, operators)) > 1:
            truths = {fixed_truth(operand) for operand in operands}
            return decisive if decisive in truths else None if None in truths else not decisive
    if tokens[0] == "(" and pair_up(tokens)[0] == len(tokens) - 1:
        return len(split(tokens[1:-1], (",",))) > 1 or fixed_truth(tokens[1:-1])  # a tuple is true
    if tokens[0] in ("not", "!"):
        truth = fixed_truth(tokens[1:])
        return None if truth is None else not truth
    if len(sides := split(tokens, _EQUALS)) == 2:
        is_size = sides[0][0] == "len" or sides[0][-1] == "length" or sides[0][-3:-2] in (["len"], ["size"])
        if _same_value(*sides) or (is_size and tokens[-2:] == [">=", "0"]):
            return True
        if len(tokens) == 3 and _is_constant(tokens):
            return tokens[1] in (">=", "<=")
    return (len(tokens) > 1 or tokens[0] not in _FALSE) if _is_constant(tokens) else None


def is_tautology(names: list[str], arguments: list[list[str]]) -> bool:
    """Whether a call like `assert.equal(1, 1)` cannot fail, given the names and all arguments of its chain."""
    if arguments[:1] == [["t"]] and names[0] in ("assert", "require") and len(arguments) > 1:
        arguments = arguments[1:]  # testify
    if not arguments:
        return False
    first = arguments[0]
    if names[0] in ("expect", "assertThat") and len(names) > 1:
        if "not" in names or names[1] in ("assertions", "fail", "unreachable"):
            return False
        if sorted(arguments) == [["false"], ["true"]]:
            return False  # an idiom for "must not get here"
        compares = names[-1] in ("toBe", "toEqual", "toStrictEqual", "equal", "isEqualTo") and len(arguments) == 2
        return fixed_truth(first) is not None or (compares and _same_value(*arguments))
    check = names[-1].lower().removeprefix("assert").strip("_")
    if check in _EQUALITY_CHECKS:
        return len(arguments) > 1 and (_same_value(first, arguments[1]) or all(map(_is_constant, arguments)))
    if len(arguments) > 1 and first[0][0] == '"':
        first = arguments[-1]  # JUnit 4 puts the message first
    return (check in _TRUTH_CHECKS and fixed_truth(first) is True) or (
        check in _FALSITY_CHECKS and fixed_truth(first) is False
    )


def _is_constant(tokens: list[str]) -> bool:
    return not any(
        (is_word(token) and token not in _TRUE + _FALSE + _OPERATOR_WORDS) or (token[0] == '"' and "${" in token)
        for token in tokens
    )


def _same_value(left: list[str], right: list[str]) -> bool:
    return left == right and "(" not in left  # two calls may differ
