"""What one manifest says. A single reading serves the dependency gate, the version-only test and `init`."""

from bencium_gates.readers.text import one_line


class Manifest:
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
        # In files that a tool keeps: how each package is pinned, with the file's own settings under "";
        self.pins: dict[str, str] = {}
        self.brought: set[str] = set()  # those that are said to be there for another package's sake;
        self.is_annotated = False  # and whether any line says why it is there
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
