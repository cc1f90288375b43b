"""The project's own modules that pytest loads as plugins. They can do all that a conftest.py can."""

import re

from bencium_gates.core.change import Sides
from bencium_gates.core.tree import Tree
from bencium_gates.readers.paths.settings import runner_configured_by
from bencium_gates.readers.settings.reading import content
from bencium_gates.readers.text import decode, folder_of, resolve
from bencium_gates.rules.hearing import Hearing

# Asked at every change to Python, so only the usual places are read, and with no parser.
_USUAL = (
    "pytest.ini",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "conftest.py",
    "tests/conftest.py",
    "test/conftest.py",
)
_OPTION = r"""-p(?<![^\s"'=]-p)[ "',=]*+([A-Za-z_][\w.]*+)(?![:-])"""
_LIST = r"pytest_plugins\b[^=\n]{0,40}=\s*+([\[(][^\])]{0,5000}|.*)"
_IMPORT = r"from ([\w.]++) import (?:\*|\(?[\w\s,]{0,500}\bpytest_(?!plugins))"


def changed_plugins(hearing: Hearing) -> dict[str, Sides]:
    """The plugins that are edited or newly loaded. One that was not loaded has no old side."""
    change = hearing.change
    if not any(path.endswith((".py", ".ini", ".toml", ".cfg")) for path in change.deltas):
        return {}
    old, new = _loaded(hearing)
    return {
        path: (content(change.old, path) if path in old else None, content(change.new, path))
        for path in sorted((new & change.deltas.keys()) | (new - old))
        if change.new.has(path)
    }


def _loaded(hearing: Hearing) -> tuple[set[str], set[str]]:
    """Every path that a plugin may have, before the change and after it."""
    change = hearing.change
    sources = [path for path in change.deltas if runner_configured_by(path) in ("pytest", "conftest")]
    same = set(_paths("", re.findall(_OPTION, " ".join(check.cmd for check in hearing.config.checks))))
    same.update(*(_loaded_by(change.new, source) for source in _USUAL if source not in sources))
    old, new = (same.union(*(_loaded_by(tree, it) for it in sources)) for tree in (change.old, change.new))
    return old, new


def _loaded_by(tree: Tree, source: str) -> list[str]:
    def find() -> list[str]:
        text = decode(content(tree, source))
        if not source.endswith(".py"):
            return _paths(folder_of(source), re.findall(_OPTION, text))
        listed = re.findall(r"""["']([\w.]++)["']""", " ".join(re.findall(_LIST, text)))
        return _paths(folder_of(source), listed + re.findall(_IMPORT, text))

    return tree.derived(_loaded_by, find, under=source)


def _paths(folder: str, modules: list[str]) -> list[str]:
    """Where each module could be."""
    homes = {"", "src", "tests", folder, folder_of(folder), f"{folder}/src"}
    stems = [resolve(home, module.lstrip(".").replace(".", "/")) for module in modules for home in homes]
    return [stem + ending for stem in stems if stem for ending in (".py", "/__init__.py")]
