"""Path patterns with gitignore's meaning. They compile to plain data, so a hook can match them from its cache."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from bencium_gates.core.errors import BadFile
from bencium_gates.core.policy import Patterns

MAX_WILDCARDS = 4  # of `*` in one name, and of `**` in one pattern: each one multiplies the time of a failed match


def compile_patterns(patterns: Iterable[str]) -> Patterns:
    return [expression for pattern in patterns for expression in _compile(pattern)]


def _compile(pattern: str) -> Iterator[tuple[str, bool]]:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    if max(pattern.count("**"), *(len(re.findall(r"\*+", name)) for name in pattern.split("/"))) > MAX_WILDCARDS:
        raise BadFile(f"the pattern {pattern!r} has more than the limit of {MAX_WILDCARDS} wildcards")
    # An accent can be one character or two, and a file system may store the form that the editor did not.
    for form in dict.fromkeys((normalize("NFC", pattern), normalize("NFD", pattern))):
        form = re.sub(r"^(!?)\./", r"\1/", form)
        try:
            expression, includes = GitIgnoreSpecPattern.pattern_to_regex(form)
            re.compile(expression or "", re.DOTALL)
        except (ValueError, re.error):
            raise BadFile(f"{pattern!r} is not a valid gitignore pattern") from None
        if isinstance(expression, str) and includes is not None:
            yield expression, includes
        if "[" in form:  # app/[id]/page.tsx is more often a file's name than a character class
            yield f"^{re.escape(form.lstrip('!').strip('/'))}(?:/|$)", not form.startswith("!")


def matches(patterns: Patterns, path: str) -> bool | None:
    """What the last matching pattern says, or None if none matches."""
    for expression, includes in reversed(patterns):
        if re.search(expression, path, re.DOTALL):
            return includes
    return None
