"""husky. It runs the scripts in .husky with the shell, and we add a block to each."""

import os

from bencium_gates.core.fix import Fix
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.native import ScriptHooks, hooks_path


class Husky(ScriptHooks):
    set_up = Fix("", ("npx", "husky"))
    own_folder = ".husky"

    def is_in_use(self, repo: Repository) -> bool:
        """In a fresh clone it takes the hooks over at the first `npm install`."""
        return os.path.basename(hooks_path()) in ("_", self.own_folder) or self.is_waiting()

    def folders(self, repo: Repository) -> list[str]:
        """From version 9 on, git is pointed at a folder `_` that husky writes anew each time."""
        return [folder.removesuffix("/_") for folder in super().folders(repo)]

    def takes_a_block(self, path: str) -> bool:
        return True


RUNNER = Husky()
