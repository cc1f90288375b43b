"""INI files, a line at a time: configparser gives up at the first fault, and drops comments."""

import re
from collections.abc import Iterator

_KEY = re.compile(r"([\w-]++) *+:|([^=]*+)=?")


def lines(text: str) -> Iterator[tuple[str, str, str]]:
    """The section, key and value of each line that is not blank. An indented line continues the key above it."""
    section = key = ""
    for line in filter(str.strip, text.split("\n")):
        if line.startswith("["):
            section, key = line[1:].partition("]")[0], ""
        elif line[0] not in "#;" and not line[0].isspace() and (match := _KEY.match(line)):
            key, line = (match[1] or match[2]).strip(), line[match.end() :]
        yield section, key, line.strip()
