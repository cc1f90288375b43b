"""Follows a command into a script file."""

import re

from bencium_gates.readers.paths.scripts import SHELL_SUFFIXES, may_be_script
from bencium_gates.readers.scripts.shell import locate, split_options
from bencium_gates.readers.scripts.walk import Walk

_SHELL_SHEBANG = re.compile(r"#![^\n]{0,80}\b(?:ba|z|da|k)?sh\b")


def follow_file(walk: Walk, name: str, folder: str, is_shell: bool = False) -> bool:
    """False if the repository has no such script."""
    path = locate(folder, name)
    text = walk.text(path) if path and may_be_script(path) else None
    if path is None or text is None:
        return False
    # A build tool's wrapper is generated, and is replaced whenever the tool is updated.
    if path.rpartition("/")[2] not in ("gradlew", "mvnw") and walk.is_first_visit(path, "", folder):
        walk.found[path, ""] = text
        if is_shell or path.endswith(SHELL_SUFFIXES) or _SHELL_SHEBANG.match(text):
            walk.shell(text, folder, path)
    return True


def follow_shell(walk: Walk, program: str, arguments: list[str], folder: str) -> None:
    options, operands = split_options([word for word in arguments if word != "pipefail"], set())
    if operands and any("c" in option and not option.startswith("--") for option in options):
        walk.shell(operands[0], folder)
    elif operands:
        follow_file(walk, operands[0], folder, is_shell=True)
