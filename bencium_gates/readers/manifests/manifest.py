"""What one manifest says. A single reading serves the dependency gate, the version-only test and `init`."""

from __future__ import annotations

from functools import lru_cache

from bencium_gates.readers.manifests.text import decode, one_line
from bencium_gates.readers.paths import manifest_format

# Format -> (ecosystem, module under readers/). A module is imported when a file first needs it.
_FORMATS = {
    "npm": ("node", "node"),
    "composer": ("php", "php"),
    "pyproject": ("python", "pyproject"),
    "requirements": ("python", "requirements"),
    "setup.py": ("python", "setup_py"),
    "setup.cfg": ("python", "setup_cfg"),
    "cargo": ("rust", "cargo"),
    "go": ("go", "go"),
    "gemfile": ("ruby", "ruby"),
    "maven": ("jvm", "maven"),
    "gradle": ("jvm", "gradle"),
    "catalog": ("jvm", "catalog"),
    "msbuild": ("dotnet", "dotnet"),
}
_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_LARGEST_CACHED = 200_000


class Manifest:
    __slots__ = (
        "dependencies",
        "description",
        "ecosystem",
        "inherited",
        "key",
        "local",
        "name",
        "parses",
        "shape",
        "tips",
    )

    def __init__(self, ecosystem: str) -> None:
        self.ecosystem = ecosystem
        self.parses = True  # if not, the rest is what could be made out from the text
        self.name: str | None = None  # as written, for people
        self.key: str | None = None  # as other manifests would refer to this one
        self.description: str | None = None
        self.dependencies: set[str] = set()
        self.local: dict[str, str] = {}  # those that come from a folder -> that folder, from the manifest's own
        self.inherited: set[str] = set()  # those that the workspace root declares, and answers for
        self.tips: set[str] = set()  # those given only as the address of a branch's archive
        self.shape = ""  # everything but the versions

    def describe(self, name: object, description: object = None, key: str | None = None) -> None:
        if isinstance(name, str) and name.strip():
            self.name = one_line(name)
            self.key = one_line(key or name).lower()
        if isinstance(description, str):
            self.description = one_line(description) or None

    def add(self, name: str, folder: object = None, inherited: bool = False) -> None:
        if name := one_line(name).lower():
            self.dependencies.add(name)
            if isinstance(folder, str):
                self.local[name] = folder
            if inherited:
                self.inherited.add(name)


def read_manifest(path: str, data: bytes) -> Manifest | None:
    """None if the path is not a manifest. The result is shared between callers: do not change it."""
    form = manifest_format(path)
    if form is None:
        return None
    return _read(form, data) if len(data) <= _LARGEST_CACHED else _read.__wrapped__(form, data)


@lru_cache(maxsize=64)  # in an audit, one step's new side is the next one's old side
def _read(form: str, data: bytes) -> Manifest:
    ecosystem, module = _FORMATS[form]
    manifest = Manifest(ecosystem)
    text = decode(data)
    manifest.parses = "\0" not in text
    if "\n<<<<<<< " in "\n" + text:  # a merge conflict: read both halves
        manifest.parses = False
        text = "\n".join(line for line in text.split("\n") if not line.startswith(_CONFLICT_MARKERS))
    reader = __import__(f"{__package__}.readers.{module}", fromlist=["read"])
    try:
        manifest.shape = repr(reader.read(text, manifest))
    except RecursionError:  # nested just shallowly enough to load, and too deeply to print
        manifest.parses = False
    return manifest
