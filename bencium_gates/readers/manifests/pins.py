"""Masks the pins in files that are not manifests: actions, hook revs, images and build-tool wrappers."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from math import inf
from typing import NamedTuple

from bencium_gates.readers.manifests import version_files
from bencium_gates.readers.manifests.masks import VERSION, is_version

_YAML_LINE = re.compile(r"""( *+(?:- ++)*)(?:["']?([\w./<@-]++)["']? *+:(?:\s++|$))?(.*)""")
_COMMIT = re.compile(r"[0-9a-fA-F]{40}|[0-9a-fA-F]{64}")
_IMAGE = re.compile(r"((?:[\w.:${}-]++/)*[\w.-]++)(:\w[\w.-]*+)?(@sha256:[0-9a-fA-F]++)?")
_NUMBER = r"(?<![\w.])v?\d[\w.+-]*+"
_VERSION_COMMENT = re.compile(r"(?:frozen:|tag=|pin ?@|ratchet:[\w./-]++@)?\s*+(?:[\w-]++/)?v?\d[\w.+-]*+")
# Below these keys the user names the keys, so "image" or "uses" there is data for a script.
_DATA_KEYS = {"env", "environment", "with", "variables", "args", "matrix", "outputs", "inputs", "labels", "data"}
_DEEPEST = 64


class YamlLine(NamedTuple):
    text: str
    lead: str = ""  # the indent, and the dashes of lists
    key: str = ""
    value: str = ""
    comment: str = ""
    parents: tuple[str, ...] = ()  # the keys above it


def _wrapper_shape(text: str) -> list[object]:
    return [_wrapper_line(line) for line in text.split("\n")]


def _wrapper_line(line: str) -> str:
    key, _, value = line.partition("=")
    if key.endswith("Sha256Sum"):
        return key
    if key.endswith("Url") and "//" in value:
        host, _, path = value.partition("//")[2].partition("/")
        return f"{key}={value.partition('//')[0]}//{host}/" + re.sub(r"(?<=[/-])\d[\d.]*\d", VERSION, path)
    return line


def _image(reference: str) -> str | None:
    match = _IMAGE.fullmatch(reference)
    return match[1] + VERSION if match and (match[2] or match[3]) else None


def _ref(ref: str) -> str | None:
    """A tag or a commit. A branch is neither: it moves."""
    tag = ref.removeprefix("release/").removeprefix("releases/")
    return VERSION if _COMMIT.fullmatch(ref) or (re.fullmatch(_NUMBER, tag) and is_version(tag)) else None


def _yaml_shape(mask_line: Callable[[YamlLine], object], text: str) -> list[object]:
    return [mask_line(line) if isinstance(line, YamlLine) else line for line in yaml_lines(text)]


def yaml_lines(text: str) -> Iterator[YamlLine | str]:
    """Comments, and the lines of a value that goes on below its key, stay plain text: nothing in a script is a pin."""
    parents: dict[int, str] = {}  # by column
    scalar_column = inf
    for line in text.rstrip("\n").split("\n"):
        content = line.lstrip(" ")
        if len(line) - len(content) > scalar_column or content[:1] in ("", "#"):
            yield line
            continue
        lead, key, rest = _YAML_LINE.findall(line)[0]
        value, _, comment = map(str.strip, f" {rest}".partition(" #"))
        while parents and next(reversed(parents)) >= len(lead):
            parents.popitem()
        yield YamlLine(line.rstrip(), lead, key, value.strip("\"'"), comment, tuple(parents.values()))
        opens_block = re.fullmatch(r"(?:&[^ ]*+)?", value)
        scalar_column = inf if opens_block else _owner_column(lead, key)
        if key and opens_block and len(parents) < _DEEPEST:
            parents[len(lead)] = key


def _owner_column(lead: str, key: str) -> float:
    """Where the key or the dash stands to which this line's value belongs."""
    if key:
        return len(lead)
    return lead.rindex("-") if "-" in lead else inf


def _mask_hook_line(line: YamlLine) -> object:
    if "additional_dependencies" in (line.key, *line.parents[-1:]):
        return re.sub(r"(?:==|>=|~=|(?<=\w)@)[\^~]?v?\d[\w.+-]*+(?![/:])", VERSION, line.text)
    return _pinned(line, _ref(line.value) if line.key == "rev" else None)


def _mask_job_line(line: YamlLine) -> object:
    if line.key not in ("uses", "image", "container"):
        return line.text
    if line.key != "uses" or line.value.startswith("docker://"):
        return _pinned(line, _image(line.value.removeprefix("docker://")))
    action, _, ref = line.value.partition("@")
    return _pinned(line, action + VERSION if _ref(ref) else None)


def _pinned(line: YamlLine, pin: str | None) -> object:
    if pin is None or _in_data(line.parents):
        return line.text
    version = _VERSION_COMMENT.match(line.comment)
    return line.lead, line.key, pin, line.comment[version.end() if version else 0 :].strip(" #")


def _in_data(parents: tuple[str, ...]) -> bool:
    # A job or a service may be called anything, "data" included.
    return any(key in _DATA_KEYS and above not in ("jobs", "services") for above, key in pairwise(("", *parents)))


def _dockerfile_shape(text: str) -> list[object]:
    shape: list[object] = []
    tag_arguments = set(re.findall(r"(?im)^FROM [^:\n]*+:\$\{?(\w++)", text))
    for instruction, line in _instructions(text):
        words = line.split()[1:]
        if instruction == "FROM":
            tag_arguments.clear()  # an argument that is declared inside a stage reaches no FROM
            shape.append([_image(word) or word for word in words])
        elif instruction == "COPY":
            shape.append((instruction, list(map(_copy_word, words))))
        elif instruction == "ARG" and len(words) == 1:
            name, _, value = words[0].partition("=")
            shape.append((name, VERSION) if name in tag_arguments and _ref(value.strip("\"'")) else line)
        else:
            shape.append(line)
    return shape


def _copy_word(word: str) -> str:
    return (word.startswith("--from=") and _image(word.removeprefix("--from="))) or word


def _instructions(text: str) -> Iterator[tuple[str, str]]:
    """Each line, after the instruction that it starts, if any."""
    heredoc, is_continued = None, False
    for line in text.rstrip("\n").split("\n"):
        words = line.split()
        if heredoc or not words or words[0].startswith("#"):
            heredoc = None if line.strip() == heredoc else heredoc
            yield "", line
        else:
            yield "" if is_continued else words[0].upper(), line
            opened = re.search(r"""<<-?["']?([A-Za-z_]\w*+)""", line)
            heredoc, is_continued = opened[1] if opened else None, words[-1].endswith("\\")


SHAPES: dict[str, Callable[[str], list[object]]] = {
    "dockerfile": _dockerfile_shape,
    "wrapper": _wrapper_shape,
    "pre-commit": partial(_yaml_shape, _mask_hook_line),
    "yaml": partial(_yaml_shape, _mask_job_line),
    "bare": version_files.bare_shape,
    "tools": version_files.tools_shape,
    "release-please": version_files.release_please_shape,
}
