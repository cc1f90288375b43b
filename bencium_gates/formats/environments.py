"""The places that a project deploys to. `deploy:` and `rollback:` in config.yaml are production's."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bencium_gates.core.errors import BadFile

PRODUCTION = "production"
DEFAULT_TIMEOUT = 1800

Settings = dict[str, Any]


class Environment(NamedTuple):
    name: str = PRODUCTION
    cmd: str | None = None
    rollback: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    target: str | None = None
    url: str | None = None
    health: str | None = None
    health_tries: int = 6
    health_interval: float = 10
    after: str | None = None  # where content must have passed first
    preview: bool = False  # any branch may go here

    def key(self, setting: str) -> str:
        """Where `cmd`, `rollback` or `health` is set."""
        if self.name != PRODUCTION:
            return f"environments.{self.name}.{setting}"
        return "rollback.cmd" if setting == "rollback" else f"deploy.{setting}"


def with_production(listed: Mapping[str, Settings], production: Settings) -> dict[str, Settings]:
    """Every environment's settings, each after the one that it is promoted from."""
    found = {name.lower(): settings for name, settings in listed.items()}
    if len(found) < len(listed):
        raise BadFile("environments names one of them twice")
    for key in sorted(production.keys() & found.get(PRODUCTION, {}).keys()):
        raise BadFile(f"production's {key} is set twice: under environments, and as {Environment().key(key)}")
    found[PRODUCTION] = found.get(PRODUCTION, {}) | production
    return {name: found[name] for name in _in_order(found)}


def _in_order(found: Mapping[str, Settings]) -> list[str]:
    from graphlib import CycleError, TopologicalSorter  # which a hook, reading from its cache, never needs

    for name, settings in found.items():
        if settings.get("after", name) not in found:
            raise BadFile(f"environments.{name}.after names {settings['after']!r}, which is not an environment")
    try:
        earlier = {name: [settings["after"]] if "after" in settings else [] for name, settings in found.items()}
        return list(TopologicalSorter(earlier).static_order())
    except CycleError as error:
        raise BadFile(f"the environments' `after` goes in a circle: {' > '.join(error.args[1])}") from None


def commands_changed(old: Mapping[str, Environment], new: Mapping[str, Environment]) -> bool:
    """Whether an environment is added, or a deploy or rollback command is changed or removed."""
    pairs = ((before, new.get(name, Environment())) for name, before in old.items())
    return not new.keys() <= old.keys() or any(
        before.cmd not in (None, after.cmd) or before.rollback not in (None, after.rollback) for before, after in pairs
    )


def for_environment(name: str) -> tuple[str, ...]:
    """The option of a command."""
    return () if name == PRODUCTION else ("--env", name)
