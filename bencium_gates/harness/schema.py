"""The shipped JSON Schemas are the only definition of a valid file."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import fastjsonschema

from bencium_gates.model import BadFile

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@cache
def _schema(name: str) -> Any:
    with open(f"{os.path.dirname(__file__)}/../schemas/{name}.schema.json", "rb") as file:
        return json.load(file)


@cache
def _validator(name: str) -> Callable[[Any], Any]:
    validator: Callable[[Any], Any] = fastjsonschema.compile(_schema(name), use_default=False)
    return validator


def validate(data: Any, name: str) -> None:
    try:
        _validator(name)(data)
    except fastjsonschema.JsonSchemaValueException as error:
        name = error.name or ""
        where = name.removeprefix("data").lstrip(".")
        if error.rule == "additionalProperties":
            known = error.definition["properties"]
            unknown = ".".join(filter(None, (where, min(set(error.value) - set(known)))))
            raise BadFile(f"unknown key {unknown!r}; the keys here are {', '.join(known)}") from None
        expected = error.definition.get("description") if error.rule != "required" else None
        cause = f"must be {expected}" if expected else error.message.removeprefix(name).strip()
        found = f", not {error.value!r:.80}" if isinstance(error.value, str | int) else ""
        raise BadFile(f"{where or 'the file'} {cause}{found}") from None


def _typed(value: Any, schema: dict[str, Any]) -> Any:
    if isinstance(value, dict) and "properties" in schema:
        known, typed = schema["properties"], {}
        for key, item in value.items():
            name = key.lower() if key.lower() in known else key
            if name in typed:
                raise BadFile(f"the key {name!r} is repeated")
            if item is not None or name not in known:
                typed[name] = _typed(item, known.get(name, {}))
        return typed
    if isinstance(value, list):
        return [_typed(item, schema.get("items", {})) for item in value]
    if not isinstance(value, str):
        return value
    if schema.get("type") == "boolean":
        return _BOOLEANS.get(value.lower(), value)
    if schema.get("type") in ("integer", "number") and re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", value):
        return float(value) if "." in value else int(value)
    return value.strip().lower() if "enum" in schema else value


def conform(data: Any, name: str) -> Any:
    """Read what a person wrote as the schema means it (any letter case, empty means unset), then validate it."""
    typed = _typed({} if data is None else data, _schema(name))
    validate(typed, name)
    return typed
