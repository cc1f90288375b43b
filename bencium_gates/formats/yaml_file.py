"""YAML with every scalar left as text. The schema says what is a number, so `0010` and `off` mean what they say."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from bencium_gates.core.errors import BadFile
from bencium_gates.formats.text import decode

MAX_NODES = 20_000
MAX_DEPTH = 50
_NULLS = ("", "~", "null", "Null", "NULL")


def _within_limits(nodes: int, depth: int) -> None:
    if nodes > MAX_NODES:
        raise BadFile(f"holds more than the limit of {MAX_NODES:,} values, counting each use of an alias")
    if depth > MAX_DEPTH:
        raise BadFile(f"is nested deeper than the limit of {MAX_DEPTH} levels")


def load_yaml(data: bytes) -> Any:
    import yaml

    text, nodes, depth = decode(data), 0, 0
    try:
        for event in yaml.parse(text, yaml.BaseLoader):  # so that a huge file is refused before it is built
            nodes += isinstance(event, yaml.NodeEvent)
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            _within_limits(nodes, depth)
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise BadFile(f"{line}not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise BadFile(f"not valid YAML: {str(error).splitlines()[0]}") from None
    return None if root is None else _value(root, count(1), 0)


def _value(node: Any, built: Iterator[int], depth: int) -> Any:
    _within_limits(next(built), depth)
    if node.id == "scalar":
        return None if node.style is None and node.value in _NULLS else node.value
    if node.id == "sequence":
        return [_value(item, built, depth + 1) for item in node.value]
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        if key.id != "scalar":
            return "{{unfilled}}"  # a bare {{placeholder}} reads as a mapping whose key is a mapping
        if key.value in mapping:
            raise BadFile(f"line {key.start_mark.line + 1}: the key {key.value!r} is repeated")
        mapping[key.value] = _value(value, built, depth + 1)
    return _merged(mapping, node.start_mark.line + 1)


def _merged(mapping: dict[str, Any], line: int) -> dict[str, Any]:
    for base in as_list(mapping.pop("<<", None)):
        if not isinstance(base, dict):
            raise BadFile(f"line {line}: only a mapping can be merged with <<")
        mapping = base | mapping
    return mapping


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
