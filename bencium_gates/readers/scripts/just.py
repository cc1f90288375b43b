"""Follows just into its recipes."""

import re

from bencium_gates.readers.paths.scripts import JUSTFILES
from bencium_gates.readers.scripts.shell import locate, split_options
from bencium_gates.readers.scripts.walk import Walk
from bencium_gates.readers.text import folder_of

# Its attributes, its name, the rest of its first line, and its body.
_RECIPE = re.compile(
    r"^((?:\[.*\n){0,20}+)@?([\w-]++)(?![^:\n]*+:=)([^:\n]*+:.*+)((?:\n(?:[ \t].*+|$))*+)", re.MULTILINE
)
_VALUE = re.compile(r"^(?:export |alias )?([\w-]++) *+:= *+(.*)", re.MULTILINE)
_WORD = re.compile(r"[\w-]++")


def follow_just(walk: Walk, program: str, arguments: list[str], folder: str) -> None:
    options, operands = split_options(arguments, {"-f", "--justfile", "-d", "--working-directory"})
    path = _justfile(walk, options.get("-f") or options.get("--justfile"), folder)
    text = walk.text(path) or ""
    walk.steps += len(text) // 500
    recipes: dict[str, list[tuple[str, str, str]]] = {}
    for attributes, name, head, body in _RECIPE.findall(text):
        recipes.setdefault(name, []).append((attributes, head, body.rstrip()))
    values, pending = dict(_VALUE.findall(text)), operands or [*recipes][:1]
    while pending:
        name = pending.pop()
        name = name if name in recipes else values.get(name, "").strip()  # an alias
        if name in recipes and walk.is_first_visit(path, name, ""):
            pending += _follow_recipe(walk, path, name, recipes[name], values)


def _justfile(walk: Walk, chosen: str | None, folder: str) -> str:
    places = (locate(home, name) for home in (folder, "") for name in ([chosen] if chosen else JUSTFILES))
    return next((place for place in places if place and walk.text(place) is not None), "")


def _follow_recipe(
    walk: Walk, path: str, name: str, versions: list[tuple[str, str, str]], values: dict[str, str]
) -> list[str]:
    """A recipe may have a version for each system. Returns those that it may depend on."""
    content = "\n".join(map("".join, versions))
    used = sorted(values.keys() & set(_WORD.findall(" ".join(re.findall(r"\{\{[^{}\n]*+\}\}", content)))))
    walk.found[path, name] = "\n".join([content, *(f"{word} := {values[word]}" for word in used)])
    for _, _, body in versions:
        walk.shell(re.sub(r"(?m)^[@\t -]++", "", body), folder_of(path))
    return [word for _, head, _ in versions for word in _WORD.findall(head.partition(":")[2])]
