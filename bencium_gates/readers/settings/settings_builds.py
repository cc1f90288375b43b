"""Reads what Maven, Gradle and Cargo are told about tests."""

from __future__ import annotations

import re

from bencium_gates.readers.settings.selection import options_in, read_toml, split_command, table_at
from bencium_gates.readers.tests.expressions import pair_up
from bencium_gates.readers.tests.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.settings.selection import Selection

_MAVEN_SWITCHES = ("skipTests", "skipITs", "maven.test.skip", "maven.test.failure.ignore", "testFailureIgnore")
_ELEMENT = re.compile(r"<([\w.]++)>([^<]*+)</")
_GRADLE_FILTERS = ("excludeTags", "excludeCategories", "excludeGroups", "includeTags", "includeCategories")
_GRADLE_SWITCHES = (("enabled", "false"), ("isEnabled", "false"), ("ignoreFailures", "true"), ("onlyIf", "false"))


def read(name: str, text: str, selection: Selection) -> None:
    if name == "Cargo.toml":
        _read_cargo(text, selection)
    elif name == "pom.xml":
        _read_pom(text, selection)
    elif name == "maven.config":
        for option, value in options_in(split_command(text)):
            key, _, setting = value.partition("=")
            if option == "-D" and key in _MAVEN_SWITCHES and setting != "false":
                selection.switch_off(key)
    else:
        _read_gradle(text, selection)


def _read_cargo(text: str, selection: Selection) -> None:
    document = (read_toml(text) if "false" in text else None) or {}
    if table_at(document, "package").get("autotests") is False:
        selection.filter("autotests", "= false")
    for kind in ("lib", "bin", "test"):
        targets = document.get(kind)
        for target in map(table_at, targets if isinstance(targets, list) else [targets]):
            for key in ("test", "doctest", "harness"):
                if target.get(key) is False:
                    label = f"{kind} {target.get('name', '')}".strip() if kind != "lib" else kind
                    selection.filter(f"{label}:", f"{key} = false")


def _read_pom(text: str, selection: Selection) -> None:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)
    # A profile that must be asked for changes nothing by itself.
    text = re.sub(r"(?s)<profile>.*?(?:</profile>|\Z)", lambda found: found[0] * ("<activation>" in found[0]), text)
    for part in re.split("</?plugin>", text):
        runs_tests = "surefire-plugin" in part or "failsafe-plugin" in part
        for element, content in _ELEMENT.findall(part):
            content = content.strip()
            if content == "true" and (element in _MAVEN_SWITCHES or (runs_tests and element == "skip")):
                selection.switch_off(element)
            elif runs_tests and element == "exclude":
                selection.ignore(element, content)
            elif runs_tests and element in ("excludedGroups", "groups", "test") and content[:1] not in ("", "$"):
                selection.filter(element, content)
            elif runs_tests and element == "include":
                selection.include(element, [content])


def _read_gradle(text: str, selection: Selection) -> None:
    source = Source(text, "javascript")  # near enough: both kinds of quotes, and the same comments
    tokens = source.tokens(0, len(source.mask))
    partners = pair_up(tokens)
    test_block_end = -1
    for index, token in enumerate(tokens):
        before = tokens[max(0, index - 7) : index]
        if token == "{" and _names_test_task(before):
            test_block_end = max(test_block_end, partners[index])
        if index > test_block_end and before[-2:] != ["test", "."]:
            continue
        following = [part for part in tokens[index + 1 : index + 40] if part not in "(){=,"]
        if (token, *following[:1]) in _GRADLE_SWITCHES:
            selection.switch_off(f"{token} {following[0]}")
        for argument in following:
            if argument[0] != '"':
                break
            if token in ("exclude", "excludeTestsMatching"):
                selection.ignore(token, argument[1:])
            elif token in _GRADLE_FILTERS:
                selection.filter(token, argument[1:])
            elif token in ("include", "includeTestsMatching"):
                selection.include(token, [argument[1:]])


def _names_test_task(before: list[str]) -> bool:
    """Whether the tokens before a block are `test`, `named("test")` or `withType(Test)`. A new task is not one."""
    words = [token for token in before if token not in "()<>.:" and token not in ("configureEach", "class")]
    return words[-1:] in (["test"], ['"test']) or words[-2:] == ["withType", "Test"]
