""".harness/config.yaml: what to run. Other tools keep keys in it too, and those are ignored."""

from __future__ import annotations

from bencium_gates.harness.paths import CONFIG
from bencium_gates.harness.text import has_placeholder
from bencium_gates.model import Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_TIMEOUT = 1800


class Check:
    def __init__(self, data: dict[str, Any], timeout: float) -> None:
        self.cmd: str = data["cmd"]
        self.name: str = data.get("name") or self.cmd
        self.timeout: float = data.get("timeout", timeout)
        self.junit: str | None = data.get("junit")


class Config:
    def __init__(self, data: dict[str, Any] | None = None) -> None:
        verify, deploy, rollback = ((data or {}).get(key, {}) for key in ("verify", "deploy", "rollback"))
        self.timeout: float = verify.get("timeout", DEFAULT_TIMEOUT)
        self.checks = [Check(check, self.timeout) for check in verify.get("cmd", [])]
        self.reviewer: str | None = verify.get("reviewer")
        self.target: str | None = deploy.get("target")
        self.url: str | None = deploy.get("url")
        self.deploy: str | None = deploy.get("cmd")
        self.deploy_timeout: float = deploy.get("timeout", DEFAULT_TIMEOUT)
        self.health: str | None = deploy.get("health")
        self.health_tries: int = deploy.get("health_tries", 6)
        self.health_interval: float = deploy.get("health_interval", 10)
        self.rollback: str | None = rollback.get("cmd")


def _filled(section: dict[str, Any]) -> dict[str, Any]:
    """Drop values that are blank or only a placeholder: those were never configured."""
    values = {key: value.strip() if isinstance(value, str) else value for key, value in section.items()}
    return {key: value for key, value in values.items() if not isinstance(value, str) or not _is_unset(value)}


def _is_unset(value: str) -> bool:
    return not value or (has_placeholder(value) and value.startswith("{{") and value.find("}}") == len(value) - 2)


def parse_config(data: bytes) -> dict[str, Any]:
    from bencium_gates.harness.schema import conform
    from bencium_gates.harness.yaml_file import load_yaml

    document = conform(load_yaml(data), "config")
    config = {name: _filled(document.get(name, {})) for name in ("verify", "deploy", "rollback")}
    written = config["verify"].get("cmd", [])
    entries = [written] if isinstance(written, str) else written
    checks = (_filled({"cmd": entry} if isinstance(entry, str) else entry) for entry in entries)
    config["verify"]["cmd"] = [check for check in checks if "cmd" in check]
    return config


def read_config(tree: Tree) -> Config:
    return Config(tree.parsed(CONFIG, parse_config, lasting=True))
