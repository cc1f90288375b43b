"""Masks the pins in files that are not manifests: actions, hook revs, images and build-tool wrappers."""

from __future__ import annotations

import re

from bencium_gates.readers.manifests.text import VERSION, is_version

_YAML_LINE = re.compile(r"""( *+(?:- ++)*)(?:["']?([\w./<-]++)["']? *+:(?:\s++|$))?(.*)""")
_COMMIT = re.compile(r"[0-9a-fA-F]{40}|[0-9a-fA-F]{64}")
_IMAGE = re.compile(r"((?:[\w.:${}-]++/)*[\w.-]++)(:\w[\w.-]*+)?(@sha256:[0-9a-fA-F]++)?")
_NUMBER = r"(?<![\w.])v?\d[\w.+-]*+"
_VERSION_COMMENT = re.compile(r"(?:frozen:|tag=|pin ?@|ratchet:[\w./-]++@)?\s*+(?:[\w-]++/)?v?\d[\w.+-]*+")
# Below these keys the user names the keys, so "image" or "uses" there is data for a script.
_DATA_KEYS = {"env", "environment", "with", "variables", "args", "matrix", "outputs", "inputs", "labels", "data"}
_DEEPEST = 64


def shape(form: str, text: str) -> list[object]:
    if form == "dockerfile":
        return _dockerfile_shape(text)
    if form == "wrapper":
        return [_wrapper_line(line) for line in text.split("\n")]
    return _yaml_shape(text, has_hooks=form == "pre-commit")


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


def _pin(key: str, value: str, has_hooks: bool) -> str | None:
    if has_hooks:
        return _ref(value) if key == "rev" else None
    if key != "uses" or value.startswith("docker://"):
        return _image(value.removeprefix("docker://"))
    action, _, ref = value.partition("@")
    return action + VERSION if _ref(ref) else None


def _yaml_shape(text: str, has_hooks: bool) -> list[object]:
    pin_keys = ("rev",) if has_hooks else ("uses", "image", "container")
    lines: list[object] = []
    parents: list[tuple[int, str]] = []
    scalar_column = None  # of the key whose value may go on below: a script, perhaps, in which nothing is a pin
    for line in text.rstrip("\n").split("\n"):
        content = line.lstrip(" ")
        in_scalar = scalar_column is not None and len(line) - len(content) > scalar_column
        if in_scalar or not content or content[0] == "#" or not (match := _YAML_LINE.match(line)):
            lines.append(line)
            continue
        lead, key, rest = match.groups("")
        column = len(lead) if key else len(lead.rstrip()) - 1
        value, _, comment = (part.strip() for part in f" {rest}".partition(" #"))
        opens_block = not value or (value[0] == "&" and " " not in value)
        scalar_column = None if opens_block or column < 0 else column
        while parents and parents[-1][0] >= len(lead):
            parents.pop()
        if key in pin_keys and not _in_data(parents) and (pin := _pin(key, value.strip("\"'"), has_hooks)):
            version = _VERSION_COMMENT.match(comment)
            lines.append((lead, key, pin, comment[version.end() if version else 0 :].strip(" #")))
        elif has_hooks and "additional_dependencies" in (key, parents[-1][1] if parents else ""):
            lines.append(re.sub(r"(?:==|>=|~=|(?<=\w)@)[\^~]?v?\d[\w.+-]*+(?![/:])", VERSION, line))
        else:
            lines.append(line.rstrip())
        if key and opens_block and len(parents) < _DEEPEST:
            parents.append((column, key))
    return lines


def _in_data(parents: list[tuple[int, str]]) -> bool:
    keys = [key for _, key in parents]
    # A job or a service may be called anything, "data" included.
    return any(
        key in _DATA_KEYS and above not in ("jobs", "services") for above, key in zip(["", *keys], keys, strict=False)
    )


def _dockerfile_shape(text: str) -> list[object]:
    lines: list[object] = []
    heredoc = None
    is_continued = has_stage = False
    tag_arguments = set(re.findall(r"(?im)^FROM [^:\n]*+:\$\{?(\w++)", text))
    for line in text.rstrip("\n").split("\n"):
        words = line.split()
        instruction = words[0].upper() if words and not (heredoc or is_continued) else ""
        if instruction == "FROM":
            has_stage = True
            lines.append([_image(word) or word for word in words[1:]])
        elif instruction == "COPY":
            lines.append([(word.startswith("--from=") and _image(word[7:])) or word for word in words])
        elif instruction == "ARG" and len(words) == 2 and not has_stage:
            name, _, value = words[1].partition("=")
            lines.append((name, VERSION) if name in tag_arguments and _ref(value.strip("\"'")) else line)
        else:
            lines.append(line)
        if heredoc:
            heredoc = None if line.strip() == heredoc else heredoc
        elif words and not words[0].startswith("#"):
            opened = re.search(r"""<<-?["']?([A-Za-z_]\w*+)""", line) if "<<" in line else None
            heredoc, is_continued = opened[1] if opened else None, words[-1].endswith("\\")
    return lines
