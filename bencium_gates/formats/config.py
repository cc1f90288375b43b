""".harness/config.yaml: what to run. Other tools keep keys in it too, and those are ignored."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bencium_gates.core.errors import GateError
from bencium_gates.core.tree import Tree
from bencium_gates.formats.environments import DEFAULT_TIMEOUT, PRODUCTION, Environment, with_production
from bencium_gates.formats.paths import CONFIG, HARNESS
from bencium_gates.formats.schema import conform
from bencium_gates.formats.text import has_placeholder
from bencium_gates.formats.yaml_file import as_list, load_yaml

_OF_PRODUCTION = ("cmd", "timeout", "target", "url", "health", "health_tries", "health_interval", "after", "preview")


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
    environments: Mapping[str, Environment] = {PRODUCTION: Environment()}  # each after the one it is promoted from

    @property
    def deploy(self) -> str | None:
        return self.environments[PRODUCTION].cmd

    @property
    def url(self) -> str | None:
        return self.environments[PRODUCTION].url

    def way_to(self, name: str) -> list[Environment]:
        """Those that content goes through, and then this one."""
        last = self.environments[name]
        return [*(self.way_to(last.after) if last.after else ()), last]

    def environment(self, name: str) -> Environment:
        if name.lower() not in self.environments:
            raise GateError(f"has no environment {name!r}", f"name one of: {', '.join(self.environments)}", path=CONFIG)
        return self.environments[name.lower()]


def _filled(section: dict[str, Any]) -> dict[str, Any]:
    """Drop values that are blank or only a placeholder: those were never configured."""
    values = {key: value.strip() if isinstance(value, str) else value for key, value in section.items()}
    return {key: value for key, value in values.items() if not isinstance(value, str) or not _is_unset(value)}


def _is_unset(value: str) -> bool:
    return not value or (has_placeholder(value) and value.startswith("{{") and value.find("}}") == len(value) - 2)


def parse_config(data: bytes) -> dict[str, Any]:
    """The fields of a Config, as plain data."""
    document = conform(load_yaml(data), "config")
    verify = _filled(document.get("verify", {}))
    checks = (_filled({"cmd": entry} if isinstance(entry, str) else entry) for entry in as_list(verify.get("cmd")))
    return {key: verify[key] for key in ("timeout", "reviewer") if key in verify} | {
        "checks": [check for check in checks if "cmd" in check],
        "environments": _environments(document),
    }


def _environments(document: dict[str, Any]) -> dict[str, Any]:
    deploy, rollback = (_filled(document.get(name, {})) for name in ("deploy", "rollback"))
    production = {key: deploy[key] for key in _OF_PRODUCTION if key in deploy}
    production |= {"rollback": rollback["cmd"]} if "cmd" in rollback else {}
    return with_production({name: _filled(one) for name, one in document.get("environments", {}).items()}, production)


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

    environments = {
        name: Environment(name, **one) for name, one in fields.get("environments", {PRODUCTION: {}}).items()
    }
    return Config(**fields)._replace(checks=list(map(as_check, fields.get("checks", ()))), environments=environments)


def read_config(tree: Tree) -> Config:
    return tree.derived(CONFIG, lambda: as_config(tree.parsed(CONFIG, parse_config, lasting=True) or {}), HARNESS)
