"""Functions that give a literal answer to a literal input. Whether a test holds the two is asked later."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from bencium_gates.readers.syntax import Node, children, descendants, field, text
from bencium_gates.readers.tricks.choices import Choice, Lookup
from bencium_gates.readers.tricks.literals import TRUTHS, is_text, literal
from bencium_gates.readers.tricks.nodes import (
    BINDINGS,
    CALLS,
    NAMES,
    ancestors,
    arguments,
    bare,
    function_round,
    last_name,
    name_of,
    statement_round,
    target,
    value,
)
from bencium_gates.readers.tricks.trick import MAPS, RECITES, Example, Trick, Values

_EDGES = {"0", "1", "-1", '""', *TRUTHS}  # honest code treats these apart, and honest tests try them
_BODIES = ("block", "statement_block", "else_clause", "switch_case", "expression_statement")
_WORK = ("return_statement", "for_statement", "for_in_statement", "augmented_assignment", *BINDINGS[:3])
_ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**")
_MOST_CHOICES, _MOST_NODES = 500, 5000  # in a file, and in a function
_MOST_CASES = 30  # a longer table is data


_Answer = tuple[Example, Node]


def recitals(root: Node, found: Iterable[Choice | Lookup]) -> Iterator[Trick]:
    tables = _tables(root)
    by_function: dict[Node, list[Choice | Lookup]] = defaultdict(list)
    relevant = (one for one in found if isinstance(one, Choice) or _table_of(one, tables))
    for one in islice(relevant, _MOST_CHOICES):
        function = function_round(one.result if isinstance(one, Choice) else one.table)
        if function:
            by_function[function].append(one)
    for function, chosen in by_function.items():
        if function.descendant_count <= _MOST_NODES:
            yield from _of_function(function, chosen, tables)


def _of_function(function: Node, chosen: list[Choice | Lookup], tables: dict[str, Node]) -> Iterator[Trick]:
    selectors: set[Node] = set()
    by_names: dict[frozenset[str], dict[Example, Node]] = defaultdict(dict)
    for one in chosen:
        compared = one.compared if isinstance(one, Choice) else one.keys
        variables = [name for node in compared for name in _variables(node)]
        selectors.update(variables)
        by_names[frozenset(map(text, variables))].update(_answers(one, function, tables))
    for names, cases in by_names.items():
        if names and 0 < len(cases) <= _MOST_CASES:
            yield from _judged(function, cases, _computes(function, names, selectors))


def _answers(one: Choice | Lookup, function: Node, tables: dict[str, Node]) -> list[_Answer]:
    answers = _of_choice(one, function) if isinstance(one, Choice) else _rows(_table_of(one, tables))
    return [(example, node) for example, node in answers if _is_telling(example)]


def _judged(function: Node, cases: dict[Example, Node], computes: bool) -> Iterator[Trick]:
    for example, node in cases.items():
        stands_alone = computes and _has_figure(example.inputs) and node.type not in ("pair", "array")
        subject = f"{', '.join(example.inputs)} gives {', '.join(example.answer)}"
        examples = (example,) if stands_alone else tuple(cases)
        if computes or example.answer[0] not in TRUTHS:
            yield Trick(RECITES if _is_sure(example, computes) else MAPS, subject, node, examples, name_of(function))


def _is_sure(example: Example, computes: bool) -> bool:
    """Honest code maps names and accepts words. It seldom gives a figure for a figure, or sidesteps its own formula."""
    if example.answer[0] in TRUTHS:
        return _has_figure(example.inputs)
    return computes or (_has_figure(example.inputs) and not any(map(is_text, example.answer)))


def _has_figure(values: Values) -> bool:
    return not all(map(is_text, values))


def _is_telling(example: Example) -> bool:
    inputs, given = example
    is_kept = inputs == given and not _has_figure(inputs)  # a marker such as "*" that passes through
    return bool(given) and not is_kept and not _EDGES.issuperset(inputs) and inputs != ("2",)


def _variables(node: Node) -> list[Node]:
    """`total` of `order.total`, `name` of `name.lower()`, and both of `(a, b)`."""
    following = ((name, (node.text or b"")[name.end_byte - node.start_byte :]) for name in descendants(node, *NAMES))
    called = [name for name, rest in following if rest.startswith(b"(")]
    names = [name for name in descendants(node, *NAMES) if name not in called]
    return names if bare(node).type in ("tuple", "array", "template_string") else names[-1:]


def _of_choice(choice: Choice, function: Node) -> list[_Answer]:
    answer = _given_by(choice.result, function)
    return [(Example(choice.inputs, answer), choice.compared[0])] if answer and choice.compared else []


def _given_by(result: Node, function: Node) -> Values | None:
    """The literal that a branch returns, at once or through a variable."""
    while result.type in _BODIES and (steps := [one for one in children(result) if one.type != "break_statement"]):
        result = steps[-1]
    if result.type == "return_statement":
        return literal(next(iter(children(result)), None))
    if result.type in BINDINGS:
        return literal(value(result)) if _is_returned(result, function) else None
    answer = literal(result)
    return answer if answer and _is_result(result, function) else None


def _is_result(arm: Node, function: Node) -> bool:
    """Whether an arm of a conditional expression is what the function gives back."""
    passing = ("conditional_expression", "ternary_expression", "parenthesized_expression")
    user = next((one for one in ancestors(arm) if one.type not in passing), arm)
    return user.type == "return_statement" or user == function or _is_returned(user, function)


def _is_returned(binding: Node, function: Node) -> bool:
    returned = (text(one) for statement in descendants(function, "return_statement") for one in children(statement))
    return binding.type in BINDINGS and text(target(binding)) in returned


def _computes(function: Node, names: frozenset[str], selectors: set[Node]) -> bool:
    """Whether the function also works a result out from what it compares."""
    body = field(function, "body") or function
    uses = [one for one in descendants(body, *NAMES) if text(one) in names and one not in selectors]
    return any(_is_worked_on(use) or body.type not in _BODIES for use in uses)


def _is_worked_on(use: Node) -> bool:
    statement = statement_round(use)
    if statement.type in ("raise_statement", "throw_statement") or children(statement) == [use]:
        return False
    for one in ancestors(use):
        if one.type in _WORK or text(field(one, "operator")) in _ARITHMETIC:
            return one.type not in BINDINGS or text(target(one)) != text(use)
        if one == statement:
            break
    return False


def _tables(root: Node) -> dict[str, Node]:
    bound = ((target(one), value(one)) for one in descendants(root, *BINDINGS) if one.type != "pair")
    return {last_name(name): bare(table) for name, table in bound if table and _entries(bare(table))}


def _table_of(lookup: Lookup, tables: dict[str, Node]) -> Node | None:
    table = bare(lookup.table)
    return table if _entries(table) else tables.get(last_name(table))


def _entries(table: Node | None) -> list[Node]:
    if table and table.type in ("new_expression", *CALLS) and text(children(table)[0]) in ("Map", "Object.freeze"):
        table = next(iter(arguments(table)), None)
        return children(table)
    return children(table) if table and table.type in ("dictionary", "object") else []


def _rows(table: Node | None) -> list[_Answer]:
    """Empty, unless the whole table is literal."""
    rows = []
    for row in _entries(table)[: _MOST_CASES * 2]:
        match children(row):
            case [key, result] if (answer := literal(result)) is not None:
                inputs = (f'"{text(key)}"',) if key.type == "property_identifier" else literal(key)
                rows.append((Example(inputs or (), answer), row))
            case _:
                return []
    return rows
