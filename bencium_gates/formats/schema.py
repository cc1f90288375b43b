"""The shipped JSON Schemas are the only definition of a valid file."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from bencium_gates.core.errors import BadFile
from bencium_gates.core.text import listed
from bencium_gates.formats.json_file import load_json

HasFormat = Callable[[Any], bool]  # whether a value has a `format` that a schema names

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MOST_PROBLEMS = 100


@cache
def _schema(name: str) -> Any:
    with open(f"{os.path.dirname(__file__)}/../schemas/{name}.schema.json", "rb") as file:
        return load_json(file.read())


@cache
def _validator(name: str, *formats: tuple[str, HasFormat]) -> Any:
    from jsonschema import Draft7Validator, FormatChecker

    checker = FormatChecker(formats=())
    for format_name, has_format in formats:
        checker.checks(format_name)(has_format)
    return Draft7Validator(_schema(name), format_checker=checker)


def validate(data: Any, name: str, formats: Mapping[str, HasFormat] = {}) -> None:
    """Refuses with all that is wrong, so that one round of editing mends a file."""
    errors = islice(_validator(name, *formats.items()).iter_errors(data), _MOST_PROBLEMS)
    problems = list(dict.fromkeys(problem for error in errors for problem in _problems(error)))
    if len(problems) > 1:
        raise BadFile(f"has several problems:{listed(problems, most=None)}")
    if problems:
        raise BadFile(problems[0])


def _problems(error: Any) -> Iterator[str]:
    where = error.json_path.removeprefix("$").lstrip(".")
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        for key in sorted(error.instance.keys() - known.keys()):
            yield f"unknown key {f'{where}.{key}'.lstrip('.')!r}; the keys here are {', '.join(known)}"
    elif error.validator == "required":
        yield from (
            f"{where or 'the file'} lacks {key!r}" for key in error.validator_value if key not in error.instance
        )
    else:
        expected = error.schema.get("description") or f"of {error.validator} {error.validator_value}"
        found = f", not {error.instance!r:.80}" if isinstance(error.instance, str | int) else ""
        yield f"{where or 'the file'} must be {expected}{found}"


def conform(data: Any, name: str, formats: Mapping[str, HasFormat] = {}) -> Any:
    """Read what a person wrote as the schema means it (any letter case, empty means unset), then validate it."""
    typed = _typed({} if data is None else data, _schema(name))
    validate(typed, name, formats)
    return typed


def _typed(value: Any, schema: dict[str, Any]) -> Any:
    if isinstance(value, dict) and "properties" in schema:
        return _typed_mapping(value, schema["properties"])
    if isinstance(value, dict) and "propertyNames" in schema:
        return {
            key: _typed({} if item is None else item, schema["additionalProperties"]) for key, item in value.items()
        }
    if isinstance(value, list):
        return [_typed(item, schema.get("items", {})) for item in value]
    return _typed_text(value, schema) if isinstance(value, str) else value


def _typed_mapping(mapping: dict[str, Any], known: dict[str, Any]) -> dict[str, Any]:
    typed = {}
    for key, value in mapping.items():
        name = key.lower() if key.lower() in known else key
        if name in typed:
            raise BadFile(f"the key {name!r} is repeated")
        if value is not None or name not in known:
            typed[name] = _typed(value, known.get(name, {}))
    return typed


def _typed_text(text: str, schema: dict[str, Any]) -> Any:
    if schema.get("type") == "boolean":
        return _BOOLEANS.get(text.lower(), text)
    if schema.get("type") in ("integer", "number") and re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", text):
        return float(text) if "." in text else int(text)
    return text.strip().lower() if "enum" in schema or "format" in schema else text
