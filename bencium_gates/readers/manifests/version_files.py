"""Masks the versions in a release's own files and a version manager's."""

import re

from bencium_gates.readers.manifests.json_syntax import parse_json
from bencium_gates.readers.manifests.masks import VERSION, is_exact_version


def bare_shape(text: str) -> list[object]:
    """A version to a line. A file that holds more, such as a script called `version`, stays as it is."""
    lines = [_words(line) for line in text.rstrip("\n").split("\n")]
    is_bare = all(word.endswith(VERSION) for words, _ in lines for word in words)
    return [*lines] if is_bare else [text]


def tools_shape(text: str) -> list[object]:
    """A tool and its versions to a line. The tool is kept as written: `python2` is not `python3`."""
    return [(line.split()[:1], _words(line)) for line in text.rstrip("\n").split("\n")]


def _words(line: str) -> tuple[list[str], str]:
    content, _, comment = line.partition("#")
    return list(map(_word, content.split())), comment


def _word(word: str) -> str:
    """What leads the number, as in `pypy3.10` or `temurin-21`, says whose build it is, and so stays."""
    maker, version = re.findall(r"^(?:v(?=\d))?((?:[a-z]++-?)*+)(.*)", word)[0]
    return maker + VERSION if is_exact_version(version) else word


def release_please_shape(text: str) -> list[object]:
    packages = parse_json(text)
    if packages is None:
        return [text]
    return [(folder, VERSION if is_exact_version(version) else version) for folder, version in packages.items()]
