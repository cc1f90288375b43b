"""Follows tox into the commands of its environments, and nox into its file."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bencium_gates.readers.manifests import ini_syntax, toml_syntax
from bencium_gates.readers.manifests.tables import Table, table
from bencium_gates.readers.paths.globs import alternatives
from bencium_gates.readers.paths.scripts import TOX_ENV, TOX_FILES
from bencium_gates.readers.scripts.files import follow_file
from bencium_gates.readers.scripts.shell import locate, possible_options
from bencium_gates.readers.scripts.walk import Walk
from bencium_gates.readers.text import folder_of

_Section = dict[str, list[str]]  # by key, without its underscores: tox takes `envlist` and `env_list`
_Sections = dict[str, _Section]

_CHOOSERS = ("-e", "-m", "-f")
_COMMANDS = ("commandspre", "commands", "commandspost")
# Not ignore_errors: with it tox runs the remaining commands, and still fails.
_CIRCUMSTANCES = ("ignoreoutcome", "platform", "changedir")
_CONDITIONAL = re.compile(r"([\w.!{},-]++):\s++(.*)")
_REFERENCE = re.compile(r"\{\[([^\[\]{}]++)\](\w++)\}")
_DEEPEST_REFERENCE = 8


def follow_nox(walk: Walk, program: str, arguments: list[str], folder: str) -> None:
    options = dict(possible_options(arguments))
    follow_file(walk, options.get("-f") or options.get("--noxfile") or "noxfile.py", folder)


def follow_tox(walk: Walk, program: str, arguments: list[str], folder: str) -> None:
    path, sections = _settings(walk, dict(possible_options(arguments)), folder)
    for env in _chosen(arguments, sections):
        walk.steps += len(sections) // 10
        if not walk.is_first_visit(path, env, ""):
            continue
        settings = _settings_of(env, sections)
        commands = [line for key in _COMMANDS for line in _lines(walk, sections, settings.get(key, []), env)]
        circumstances = "".join(f" # {fact}" for fact in _circumstances(walk, sections, settings, env))
        if commands:
            walk.found[path, TOX_ENV + env] = "\n".join(command + circumstances for command in commands)
        for command in commands:
            walk.shell(re.sub(r"\{tox_?(?:inidir|root)\}", ".", command.lstrip("-! ")), folder_of(path))


def _settings(walk: Walk, options: dict[str, str], folder: str) -> tuple[str, _Sections]:
    place = options.get("-c") or options.get("--conf") or "."
    for name in (place, *(f"{place}/{name}" for name in TOX_FILES)):
        path = locate(folder, name) or ""
        text = walk.text(path) or ""
        walk.steps += len(text) // 500
        sections = _toml(path, text) if path.endswith(".toml") else _ini(text)
        if sections:
            return path, sections
    return "", {}


def _ini(text: str) -> _Sections:
    sections: _Sections = defaultdict(lambda: defaultdict(list))
    for section, key, line in ini_syntax.lines(re.sub(r"\\\n\s*+", " ", text)):
        if key and not line.startswith(("#", ";")):
            sections[section.replace("tox:tox", "tox")][key.replace("_", "")] += [line] if line else []
    return sections if any(name.startswith(("tox", "testenv")) for name in sections) else {}


def _toml(path: str, text: str) -> _Sections:
    document, _ = toml_syntax.load_shared(text)
    core = table(document, "tool", "tox") if path.endswith("pyproject.toml") else document
    if isinstance(legacy := core.get("legacy_tox_ini"), str):
        return _ini(legacy)
    envs = {f"testenv:{name}": table(env) for name, env in table(core, "env").items()}
    tables = {"tox": core, "testenv": table(core, "env_run_base"), **envs}
    return {name: _as_section(settings) for name, settings in tables.items() if settings}


def _as_section(settings: Table) -> _Section:
    def lines(value: object) -> list[str]:
        if isinstance(value, dict):
            return [f"{key}={entry}" for key, entry in value.items()]
        entries = value if isinstance(value, list) else [value]
        return [" ".join(map(str, entry)) if isinstance(entry, list) else str(entry) for entry in entries]

    return {key.replace("_", ""): lines(value) for key, value in settings.items()}


def _chosen(arguments: list[str], sections: _Sections) -> list[str]:
    # Labels, factors and variables may choose any environment.
    named = ",".join(
        value if option == "-e" else "ALL" for option, value in possible_options(arguments) if option in _CHOOSERS
    )
    listed = ",".join(line.partition("#")[0] for line in sections.get("tox", {}).get("envlist", []))
    if re.search(r"\$|ALL", named):
        named = ",".join([listed, *(name.removeprefix("testenv:") for name in sections if name.startswith("testenv:"))])
    return _names(named or listed) or ["py"]


def _names(text: str) -> list[str]:
    parts = re.findall(r"(?:[^,{}]|\{[^{}]*+\})++", text.replace(" ", ""))
    return [name for part in parts for name in alternatives(part) or [part]]


def _settings_of(env: str, sections: _Sections) -> _Section:
    own: _Section = {}
    for name, section in sections.items():
        if name.startswith("testenv:") and env in _names(name.removeprefix("testenv:")):
            own |= section
    for base in _names(",".join(own.get("base", ["testenv"]))):
        own = sections.get(base, {}) | own
    return own


def _lines(walk: Walk, sections: _Sections, lines: list[str], env: str, depth: int = 0) -> Iterator[str]:
    """Those that hold for this environment, each followed by what it takes from other sections."""
    for line in lines:
        walk.steps += 1
        conditional = _CONDITIONAL.fullmatch(line)
        if walk.is_spent() or (conditional and not _holds(conditional[1], env)):
            continue
        yield conditional[2] if conditional else line
        for name, key in _REFERENCE.findall(line) if depth < _DEEPEST_REFERENCE else ():
            yield from _lines(walk, sections, sections.get(name, {}).get(key.replace("_", ""), []), env, depth + 1)


def _holds(condition: str, env: str) -> bool:
    factors = env.split("-")
    return any(
        all((factor.lstrip("!") in factors) != factor.startswith("!") for factor in option.split("-"))
        for option in _names(condition)
    )


def _circumstances(walk: Walk, sections: _Sections, settings: _Section, env: str) -> Iterator[str]:
    """What changes the meaning of every command."""
    for key in (*_CIRCUMSTANCES, "setenv"):
        for line in _lines(walk, sections, settings.get(key, []), env):
            if "PYTEST_ADDOPTS" in line if key == "setenv" else line.lower() != "false":
                yield f"{key} {line}"
