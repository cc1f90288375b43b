"""One Python requirement string.

`packaging` takes longer to import than a hook takes to run, and rejects the paths, URLs and broken lines read here.
"""

import re

from bencium_gates.readers.manifests.masks import is_version

_REQUIREMENT = re.compile(r"(\w[\w.-]*+)\s*+(\[[^\]]*+\]|)\s*+((?:[<>=!~(@][^;]*+)?)(;.*|)", re.DOTALL)
_PINNED_NAME = re.compile(r"(\w[\w.-]*+)\s*+[<>=!~\[]")
_SEPARATORS = re.compile(r"[-_.]+")
EDITABLE = ("-e ", "--editable ", "--editable=")
_ARCHIVES = (".whl", ".gz", ".zip")


def normalise(name: str) -> str:
    return _SEPARATORS.sub("-", name).lower()


def requirement(text: str) -> tuple[str | None, object]:
    """The name that a requirement string installs, and the string without its version; or (None, None)."""
    text = text.strip()
    for prefix in EDITABLE:
        text = text.removeprefix(prefix).lstrip()
    if text.startswith((".", "/", "file:", "${")) and not text.endswith(_ARCHIVES):
        return None, text  # a folder: the project itself, or a member of it
    match = _REQUIREMENT.fullmatch(text)
    if match and not match[1].endswith(_ARCHIVES):
        name, extras, spec, marker = match.groups()
        name = normalise(name)
        return name, (name, extras.replace(" ", ""), "" if is_version(spec) else spec, marker.strip("; "))
    if "://" in text or text.endswith(_ARCHIVES):
        return normalise(_name_in_location(text)), text
    return None, text if re.fullmatch(r"[^ /]*+/[^ ]*+", text) else None


def _name_in_location(location: str) -> str:
    if egg := re.search(r"[#&]egg=([\w.-]+)", location):
        return egg[1]
    location = re.split(r"[#?;\s]|/archive/", location.rpartition("://")[2], maxsplit=1)[0]
    last = location.partition("/")[2].partition("@")[0].rstrip("/") or location
    return re.split(r"-\d|\.(?:git|zip|tar|whl)\b", last.rpartition("/")[2], maxsplit=1)[0]


def legible_name(text: str) -> str | None:
    """The name in a requirement that is malformed further on."""
    match = _PINNED_NAME.match(text.strip())
    return normalise(match[1]) if match else None
