""".harness/config.yaml: what to run. Other tools keep keys in it too, and those are ignored."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bencium_gates.core.tree import Tree
from bencium_gates.formats.paths import CONFIG, HARNESS
from bencium_gates.formats.schema import conform
from bencium_gates.formats.text import has_placeholder
from bencium_gates.formats.yaml_file import as_list, load_yaml

DEFAULT_TIMEOUT = 1800
_FIELDS = {
    "verify": {"timeout": "timeout", "reviewer": "reviewer"},
    "deploy": {"cmd": "deploy", "timeout": "deploy_timeout"}
    | {key: key for key in ("target", "url", "health", "health_tries", "health_interval")},
    "rollback": {"cmd": "rollback"},
}


class Check(NamedTuple):
    name: str
    cmd: str
    timeout: float
    junit: str | None = None
    replay: str | None = None  # a command that runs only {files}
    is_replayed: bool = True


class Config(NamedTuple):
    checks: Sequence[Check] = ()
    timeout: float = DEFAULT_TIMEOUT
    reviewer: str | None = None
    deploy: str | None = None
    deploy_timeout: float = DEFAULT_TIMEOUT
    target: str | None = None
    url: str | None = None
    health: str | None = None
    health_tries: int = 6
    health_interval: float = 10
    rollback: str | None = None


def _filled(section: dict[str, Any]) -> dict[str, Any]:
    """Drop values that are blank or only a placeholder: those were never configured."""
    values = {key: value.strip() if isinstance(value, str) else value for key, value in section.items()}
    return {key: value for key, value in values.items() if not isinstance(value, str) or not _is_unset(value)}


def _is_unset(value: str) -> bool:
    return not value or (has_placeholder(value) and value.startswith("{{") and value.find("}}") == len(value) - 2)


def parse_config(data: bytes) -> dict[str, Any]:
    """The fields of a Config, as plain data."""
    document = conform(load_yaml(data), "config")
    sections = {name: _filled(document.get(name, {})) for name in _FIELDS}
    fields = {
        field: sections[name][key] for name in _FIELDS for key, field in _FIELDS[name].items() if key in sections[name]
    }
    entries = as_list(sections["verify"].get("cmd"))
    checks = (_filled({"cmd": entry} if isinstance(entry, str) else entry) for entry in entries)
    return fields | {"checks": [check for check in checks if "cmd" in check]}


def as_config(fields: dict[str, Any]) -> Config:
    def as_check(given: dict[str, Any]) -> Check:
        replay = given.get("replay", "")
        return Check(
            given.get("name", given["cmd"]),
            given["cmd"],
            given.get("timeout", fields.get("timeout", DEFAULT_TIMEOUT)),
            given.get("junit"),
            replay if "{files}" in replay else None,
            replay.lower() not in ("false", "no", "off"),
        )

    return Config(**fields)._replace(checks=list(map(as_check, fields.get("checks", ()))))


def read_config(tree: Tree) -> Config:
    return tree.derived(CONFIG, lambda: as_config(tree.parsed(CONFIG, parse_config, lasting=True) or {}), HARNESS)
