"""What git, and the project's formatters, must be told to leave alone."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from bencium_gates.git import settings
from bencium_gates.readers.project.stack import place_of
from bencium_gates.readers.project.tracked import TrackedFiles

# By the words of a test command. Untracked files would keep `verify` from starting.
_BUILD_OUTPUT = {
    r"pytest|python[\d.]*": ("__pycache__/",),
    "npm|npx|pnpm|yarn|bun": ("node_modules/",),
    "cargo|mvnw?": ("target/",),
    "gradlew?": ("build/", ".gradle/"),
    "mix": ("_build/", "deps/"),
}
# A formatter that rewrote a receipt would break its signature, and one that only checks would refuse it.
_IGNORE_FILES = {"prettier": ".prettierignore", "markdownlint": ".markdownlintignore"}
NOT_THEIRS = "/.harness/\nbencium-*.yml"


def build_output(commands: Iterable[str], tracked: TrackedFiles) -> list[str]:
    """The folders that these commands fill, that hold no file of the project's, and that are not ignored yet."""
    filled = (
        posixpath.join(folder, name)
        for folder, command in map(place_of, commands)
        for words, names in _BUILD_OUTPUT.items()
        if re.search(rf"\b({words})\b", command)
        for name in names
    )
    unused = (folder for folder in dict.fromkeys(filled) if not tracked.within(folder[:-1]).paths)
    return [folder for folder in unused if not settings.is_ignored(f"{folder}a.pyc")]  # `*.pyc` will do for Python


def of_formatters(tracked: TrackedFiles) -> Iterator[str]:
    """The ignore file of each one that the project uses."""
    signs = " ".join(path for path in tracked.paths if "/" not in path)
    signs += tracked.text("package.json", ".pre-commit-config.yaml")
    return (path for tool, path in _IGNORE_FILES.items() if tool in signs)


def left_to_do(tracked: TrackedFiles) -> Iterator[str]:
    for path in filter(tracked.has, ("biome.json", "biome.jsonc", "dprint.json", "deno.json", "deno.jsonc")):
        if ".harness" not in tracked.text(path):
            yield f"exclude .harness/ in {path}, or its formatter will object to receipts"
