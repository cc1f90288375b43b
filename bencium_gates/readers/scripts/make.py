"""Follows make into its targets."""

import re
from functools import partial

from bencium_gates.readers.scripts.makefile import LARGEST_MAKEFILE, MAKEFILE_NAMES, Makefile, MakeRule
from bencium_gates.readers.scripts.shell import folder_option, locate, split_options
from bencium_gates.readers.scripts.walk import Walk

_MAKE_VALUE_OPTIONS = {"-C", "--directory", "-f", "--file", "--makefile", "-I", "-o", "-W"}


def follow_make(walk: Walk, program: str, arguments: list[str], folder: str) -> None:
    options, operands = split_options(arguments, _MAKE_VALUE_OPTIONS, anywhere=True)
    folder = locate(folder, folder_option(options)) or ""
    load = partial(_load, walk, folder)
    chosen = [options[name] for name in ("-f", "--file", "--makefile") if name in options]
    path, text = next(filter(None, map(load, chosen or MAKEFILE_NAMES)), ("", ""))
    if (path, folder) not in walk.makefiles:
        walk.steps += len(text) // 500
        walk.makefiles[path, folder] = Makefile(path, text, load)
    makefile = walk.makefiles[path, folder]
    goals = [word for word in operands if "=" not in word and not word.isdigit()]
    _follow_targets(walk, makefile, goals or [makefile.default_goal()], folder)
    walk.is_cut_short |= makefile.is_cut_short


def _load(walk: Walk, folder: str, name: str) -> tuple[str, str] | None:
    path = locate(folder, name)
    text = walk.text(path)
    if not path or text is None:
        return None
    if len(text) > LARGEST_MAKEFILE:  # not read to its end, so any edit may matter
        walk.found[path, ""] = text
        walk.is_cut_short = True
    return path, text


def _follow_targets(walk: Walk, makefile: Makefile, pending: list[str], folder: str) -> None:
    while pending:
        target = pending.pop()
        rules, stem = makefile.find(target) if walk.is_first_visit(makefile.path, target, folder) else ([], "")
        if not rules:
            continue
        content = makefile.content(target, rules)
        walk.steps += len(rules) + len(content) // 1_000
        walk.found[next((rule for rule in rules if rule.recipe), rules[0]).path, target] = content
        pending += [name.replace("%", stem) for name in makefile.prerequisites(rules)]
        _follow_recipes(walk, makefile, rules, stem, folder)


def _follow_recipes(walk: Walk, makefile: Makefile, rules: list[MakeRule], stem: str, folder: str) -> None:
    for line in (line for rule in rules for line in rule.recipe if not walk.is_spent()):
        walk.steps += 1
        line = makefile.expand(line).replace("$*", stem[:200]).replace("$$", "$")
        walk.shell(re.sub(r"(?m)^[@+\t -]++", "", line), folder)
