"""YAML with every scalar left as text. The schema says what is a number, so `0010` and `off` mean what they say."""

from __future__ import annotations

from typing import Any

import yaml

from bencium_gates.harness.text import decode
from bencium_gates.model import BadFile

MAX_NODES = 20_000
MAX_DEPTH = 50
_NULLS = ("", "~", "null", "Null", "NULL")


def _within_limits(nodes: int, depth: int) -> None:
    if nodes > MAX_NODES:
        raise BadFile(f"holds more than the limit of {MAX_NODES:,} values, counting each use of an alias")
    if depth > MAX_DEPTH:
        raise BadFile(f"is nested deeper than the limit of {MAX_DEPTH} levels")


class _Loader(yaml.BaseLoader):
    composed = depth = built = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.composed += 1
        self.depth += 1
        _within_limits(self.composed, self.depth)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def build(self, node: yaml.Node, depth: int = 0) -> Any:
        self.built += 1
        _within_limits(self.built, depth)
        if isinstance(node, yaml.ScalarNode):
            return None if node.style is None and node.value in _NULLS else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, depth + 1) for item in node.value]
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                return "{{unfilled}}"  # a bare {{placeholder}} reads as a mapping whose key is a mapping
            if key.value in mapping:
                raise BadFile(f"line {key.start_mark.line + 1}: the key {key.value!r} is repeated")
            mapping[key.value] = self.build(value, depth + 1)
        merged = mapping.pop("<<", None) or []
        for base in merged if isinstance(merged, list) else [merged]:
            if not isinstance(base, dict):
                raise BadFile(f"line {node.start_mark.line + 1}: only a mapping can be merged with <<")
            mapping = base | mapping
        return mapping


def load_yaml(data: bytes) -> Any:
    try:
        loader = _Loader(decode(data))
        node = loader.get_single_node()
        return None if node is None else loader.build(node)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise BadFile(f"{line}not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise BadFile(f"not valid YAML: {str(error).splitlines()[0]}") from None
