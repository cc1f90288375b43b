"""husky regenerates its own folder, and runs the scripts in the one above. We add a block to those."""

import os

from bencium_gates.core.fix import Fix
from bencium_gates.formats.blocks import has_block, marked, with_block, without_block
from bencium_gates.formats.templates import render
from bencium_gates.git import files
from bencium_gates.git.disk import read_file
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.native import ScriptHooks


class Husky(ScriptHooks):
    set_up = Fix("", ("npx", "husky"))

    def is_in_use(self, repo: Repository) -> bool:
        return repo.hooks_folder().endswith("/.husky/_")

    def add(self, folder: str, name: str, reference: str) -> str:
        path, before = _script(folder, name)
        block = marked(render("hooks/husky.sh", hook=name, program=reference))
        files.write(path, with_block(before, block, at=int(before.startswith(b"#!"))))
        return path

    def remove(self, folder: str, name: str) -> bool:
        path, before = _script(folder, name)
        if not has_block(before):
            return False
        if rest := without_block(before):
            files.write(path, rest)
        else:
            files.remove(path)
        return True


def _script(folder: str, name: str) -> tuple[str, bytes]:
    path = os.path.relpath(f"{folder}/../{name}")
    return path, read_file(path) if os.path.exists(path) else b""


RUNNER = Husky()
