"""Path patterns with gitignore's meaning. They compile to plain data, so a hook can match them from its cache."""

from __future__ import annotations

import re

from bencium_gates.model import BadFile

Rules = list[tuple[str, bool]]  # regular expression, and whether a match includes or excludes
MAX_WILDCARDS = 4  # of `*` in one name, and of `**` in one pattern: each one multiplies the time of a failed match


def compile_patterns(patterns: list[str]) -> Rules:
    from unicodedata import normalize

    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    rules: Rules = []
    for pattern in patterns:
        if max(pattern.count("**"), *(len(re.findall(r"\*+", name)) for name in pattern.split("/"))) > MAX_WILDCARDS:
            raise BadFile(f"the pattern {pattern!r} has more than the limit of {MAX_WILDCARDS} wildcards")
        # An accent can be one character or two, and a file system may store the form that the editor did not.
        for form in dict.fromkeys((normalize("NFC", pattern), normalize("NFD", pattern))):
            form = re.sub(r"^(!?)\./", r"\1/", form)
            try:
                compiled = GitIgnoreSpecPattern(form)
            except (ValueError, re.error):
                raise BadFile(f"{pattern!r} is not a valid gitignore pattern") from None
            if compiled.regex is not None and compiled.include is not None:
                rules.append((compiled.regex.pattern, compiled.include))
            if "[" in form:  # app/[id]/page.tsx is more often a file's name than a character class
                rules.append((f"^{re.escape(form.lstrip('!').strip('/'))}(?:/|$)", not form.startswith("!")))
    return rules


def verdict(rules: Rules, path: str) -> bool | None:
    """What the last matching pattern says, or None if none matches."""
    for expression, include in reversed(rules):
        if re.search(expression, path, re.DOTALL):
            return include
    return None
