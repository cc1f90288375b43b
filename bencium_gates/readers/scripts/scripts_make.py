"""Follows make into its targets."""

from __future__ import annotations

import re

from bencium_gates.readers.scripts.makefile import LARGEST_MAKEFILE, MAKEFILE_NAMES, Makefile
from bencium_gates.readers.scripts.shell import folder_option, locate, split_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.scripts.follow import Walk

_MAKE_VALUE_OPTIONS = {"-C", "--directory", "-f", "--file", "--makefile", "-I", "-o", "-W"}


def follow_make(walk: Walk, arguments: list[str], folder: str) -> None:
    options, operands = split_options(arguments, _MAKE_VALUE_OPTIONS, anywhere=True)
    folder = locate(folder, folder_option(options)) or ""

    def load(name: str) -> tuple[str, str] | None:
        path = locate(folder, name)
        text = walk.text(path)
        if not path or text is None:
            return None
        if len(text) > LARGEST_MAKEFILE:  # not read to its end, so any edit may matter
            walk.found[path, ""] = text
        return path, text

    chosen = [options[name] for name in ("-f", "--file", "--makefile") if name in options]
    if source := next(filter(None, map(load, chosen or MAKEFILE_NAMES)), None):
        if (source[0], folder) not in walk.makefiles:
            walk.steps += len(source[1]) // 500
            walk.makefiles[source[0], folder] = Makefile(*source, load)
        makefile = walk.makefiles[source[0], folder]
        goals = [word for word in operands if "=" not in word and not word.isdigit()]
        _follow_targets(walk, makefile, source[0], goals or [makefile.default_goal()], folder)


def _follow_targets(walk: Walk, makefile: Makefile, path: str, pending: list[str], folder: str) -> None:
    while pending:
        target = pending.pop()
        rules, stem = makefile.find(target) if walk.is_first_visit(path, target, folder) else ([], "")
        if not rules:
            continue
        content = makefile.content(target, rules)
        walk.steps += len(rules) + len(content) // 1_000
        walk.found[next((rule for rule in rules if rule.recipe), rules[0]).path, target] = content
        prerequisites = makefile.expand(" ".join(name for rule in rules for name in rule.prerequisites)).split()
        # What a pattern makes from a source file is a build, and comes and goes with that file.
        pending += [name.replace("%", stem) for name in prerequisites if name in makefile.rules or "." not in name]
        for line in (line for rule in rules for line in rule.recipe if not walk.is_spent()):
            walk.steps += 1
            line = makefile.expand(line).replace("$*", stem[:200]).replace("$$", "$")
            walk.shell(re.sub(r"(?m)^[@+\t -]++", "", line), folder)
