"""Things of one sort, each in a module of its own that is imported when it is first asked for."""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import TypeVar

T = TypeVar("T")


class Registry(Mapping[str, T]):
    def __init__(self, package: str, attribute: str, names: Iterable[str]) -> None:
        """The thing called `a-name` is `attribute` of the module `package.a_name`."""
        self._package, self._attribute = package, attribute
        self._loaded: dict[str, T | None] = dict.fromkeys(names)

    def __getitem__(self, name: str) -> T:
        thing = self._loaded[name]
        if thing is None:
            module = import_module(f"{self._package}.{name.replace('-', '_')}")
            thing = self._loaded[name] = getattr(module, self._attribute)
        return thing

    def __contains__(self, name: object) -> bool:
        return name in self._loaded

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded)

    def __len__(self) -> int:
        return len(self._loaded)
