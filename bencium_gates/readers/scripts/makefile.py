"""A Makefile's rules and variables, read without running make."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

MAKEFILE_NAMES = ["GNUmakefile", "makefile", "Makefile"]  # in the order that make tries them

_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s++)*([\w.-]++)\s*+(:{0,3}=|[?+!]=)\s*+(.*)")
_REFERENCE = re.compile(r"\$[({]([\w.-]++)[)}]")
_MENTION = re.compile(r"\$[({]?(?:call\s++)?([\w.-]++)")
_TARGETS = re.compile(r"((?:\$\([^()]*+\)|[^:=])+)::?(.*)")
# These change how every recipe runs, or what a test runner does, though no recipe mentions them.
_AMBIENT_VARIABLES = ("SHELL", ".SHELLFLAGS", "MAKEFLAGS", "PYTEST_ADDOPTS", "GOFLAGS", "NODE_OPTIONS")

# Variables and patterns multiply, and a hook must answer.
LARGEST_MAKEFILE = 500_000
_LONGEST_EXPANSION = 20_000
_ALL_EXPANSIONS = 1_000_000
_MOST_PATTERNS = 200
_DEEPEST = 8
_LONGEST_LINE = 50_000


class MakeRule(NamedTuple):
    path: str
    prerequisites: list[str]
    recipe: list[str]
    settings: list[str]  # target-specific variables, and the conditions round the rule


class Makefile:
    def __init__(self, path: str, text: str, include: Callable[[str], tuple[str, str] | None]) -> None:
        """`include` gives the path and text of an included file."""
        self.path = path
        self.rules: dict[str, list[MakeRule]] = {}
        self._values = {"MAKE": "make", "CURDIR": ".", "PWD": "."}
        self._definitions: dict[str, list[str]] = {}
        self._patterns: list[str] = []
        self._ignored: set[str] = set()  # targets whose failures make overlooks; "" for all
        self._expanded = 0
        self.is_cut_short = False  # whether a limit kept some of it from being followed
        self._include = include
        self._included = {path}
        self._parse(path, text)

    def default_goal(self) -> str:
        first = next((target for target in self.rules if not target.startswith(".") and "%" not in target), "")
        return self._values.get(".DEFAULT_GOAL", first)

    def find(self, target: str) -> tuple[list[MakeRule], str]:
        """The rules that make a target, and what "%" stands for in them."""
        if target in self.rules:
            return self.rules[target], ""
        self.is_cut_short |= len(self._patterns) > _MOST_PATTERNS
        for pattern in self._patterns[:_MOST_PATTERNS]:
            head, _, tail = pattern.partition("%")
            if target.startswith(head) and target[len(head) :].endswith(tail):
                return self.rules[pattern], target[len(head) : len(target) - len(tail)]
        return [], ""

    def expand(self, text: str) -> str:
        for _ in range(_DEEPEST):
            growth = sum(len(self._values.get(name, "")) for name in _REFERENCE.findall(text))
            if growth > min(_LONGEST_EXPANSION, _ALL_EXPANSIONS - self._expanded):
                self.is_cut_short = True
                break
            self._expanded += growth
            text, before = _REFERENCE.sub(lambda match: self._values.get(match[1], match[0]), text), text
            if text == before:
                break
        return text

    def prerequisites(self, rules: list[MakeRule]) -> list[str]:
        """Without what a pattern makes from a source file: that is a build, and comes and goes with the file."""
        names = self.expand(" ".join(name for rule in rules for name in rule.prerequisites)).split()
        return [name for name in names if name in self.rules or "." not in name]

    def content(self, target: str, rules: list[MakeRule]) -> str:
        """All that decides what this target does, and nothing else in the file."""
        head = " ".join([f"{target}:", *(name for rule in rules for name in rule.prerequisites)])
        body = [line for rule in rules for line in (*rule.settings, *rule.recipe)]
        modes = [".ONESHELL"] if ".ONESHELL" in self.rules else []
        if not self._ignored.isdisjoint(("", target)):
            modes.append(".IGNORE")
        return "\n".join([head, *body, *modes, *self._definitions_behind(body)])

    def _definitions_behind(self, lines: list[str]) -> list[str]:
        names = [*_AMBIENT_VARIABLES, *_MENTION.findall("\n".join(lines))]
        used: dict[str, list[str]] = {}
        while names:
            if (name := names.pop()) not in used:
                used[name] = self._definitions.get(name, [])
                names += _MENTION.findall("\n".join(used[name]))
        return [line for name in sorted(used) for line in used[name]]

    def _parse(self, path: str, text: str) -> None:
        rule = None
        conditions: list[str] = []
        lines = iter(re.sub(r"\\\n\s*+", " ", text[:LARGEST_MAKEFILE]).split("\n"))
        for raw in lines:
            self.is_cut_short |= len(raw) > _LONGEST_LINE
            line = raw[:_LONGEST_LINE].partition("#")[0].strip()
            if rule and raw.startswith("\t"):
                rule.recipe.extend([raw.strip() + _under(conditions)] if line else [])
            elif self._reads_directive(line, lines, conditions):
                continue
            elif match := _ASSIGNMENT.fullmatch(line):
                rule = None
                self._assign(match[1], match[2], match[3], conditions)
            elif match := _TARGETS.fullmatch(line):
                rule = self._add_rule(path, match[1], match[2], conditions)

    def _reads_directive(self, line: str, following: Iterator[str], conditions: list[str]) -> bool:
        match line.split():
            case ["ifeq" | "ifneq" | "ifdef" | "ifndef", *_]:
                conditions.append(line)
            case ["else", *_] if conditions:
                conditions[-1] = f"{conditions[-1][:200]} {line}"
            case ["endif", *_]:
                del conditions[-1:]
            case ["define", name, *_]:
                body = "\n".join(iter(lambda: next(following, "endef").strip(), "endef"))
                self._assign(name, "=", body, conditions)
            case ["include" | "-include" | "sinclude", *names]:
                self._parse_included(self.expand(" ".join(names)).split())
            case _:
                return False
        return True

    def _parse_included(self, names: list[str]) -> None:
        for name in names:
            if len(self._included) < 50 and (found := self._include(name)) and found[0] not in self._included:
                self._included.add(found[0])
                self._parse(*found)

    def _assign(self, name: str, operator: str, value: str, conditions: list[str]) -> None:
        self._definitions.setdefault(name, []).append(f"{name} {operator} {value}{_under(conditions)}")
        if operator == "+=":
            self._values[name] = f"{self._values.get(name, '')} {value}"[:_LONGEST_EXPANSION]
        elif operator != "?=" or name not in self._values:
            self._values[name] = value

    def _add_rule(self, path: str, targets: str, rest: str, conditions: list[str]) -> MakeRule:
        rule = MakeRule(path, [], [], conditions[-_DEEPEST:])
        if _ASSIGNMENT.fullmatch(rest.strip()):
            rule.settings.append(rest.strip())
        else:
            prerequisites, _, command = rest.partition(";")
            rule.prerequisites.extend(prerequisites.split())
            rule.recipe.extend([command.strip()] if command.strip() else [])
        for target in self.expand(targets).split():
            if "%" in target and target not in self.rules:
                self._patterns.append(target)
            if target == ".IGNORE":
                self._ignored.update(rule.prerequisites[:_MOST_PATTERNS] or [""])
            self.rules.setdefault(target, []).append(rule)
        return rule


def _under(conditions: list[str]) -> str:
    """The conditions that hold for a line, as a comment that the shell would skip."""
    return "".join(f" # {condition[:200]}" for condition in conditions[-_DEEPEST:])
