"""lefthook. We keep our jobs in a file of their own, which the project's file extends."""

import shutil
import subprocess
from collections.abc import Iterator

from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix
from bencium_gates.formats.blocks import has_block, marked, with_block
from bencium_gates.formats.yaml_file import as_mapping, load_yaml
from bencium_gates.git import writing
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.host import HookRunner, Protection
from bencium_gates.hosts.scripts import wiring_of_text
from bencium_gates.hosts.wiring import Wiring

JOBS = ".lefthook/bencium.yml"
_NAMES = [f"{stem}lefthook.{form}" for stem in ("", ".", ".config/") for form in ("yml", "yaml", "toml", "json")]
_REQUIRED = "assert_lefthook_installed: true"


class Lefthook(HookRunner):
    def wiring(self, path: str, data: bytes) -> Wiring:
        wiring = wiring_of_text(path, data)
        if _is_required(data):
            wiring.guards.add(f"with {_REQUIRED}")
        if any(JOBS.encode() in line.partition(b"#")[0] for line in data.splitlines()):
            wiring.guards.add(f"the jobs in {JOBS}")
        return wiring

    def is_in_use(self, repo: Repository) -> bool:
        return b"bencium" in settings_of(repo)[1]

    def remedy(self, repo: Repository, hook: str) -> Fix:
        return Fix("", ("lefthook", "install"))

    def protections(self, repo: Repository) -> Iterator[Protection]:
        path, data = settings_of(repo)
        data += repo.disk.read(JOBS) or b"" if JOBS.encode() in data else b""
        problem = None if _is_required(data) else "lefthook passes every commit when its binary is missing"
        yield Protection("lefthook", problem, (f"add `{_REQUIRED}` to {path}",))

    def probe_environment(self, repo: Repository, hook: str, scratch: str) -> dict[str, str]:
        """It skips its pre-commit commands when nothing is staged."""
        if hook != "pre-commit":
            return {}
        env, head = {"GIT_INDEX_FILE": f"{scratch}/index"}, repo.head()
        writing.perform("read-tree", head or "--empty", env=env)
        writing.perform("update-index", "--force-remove", "--", *list(repo.tree(head).files())[:1], env=env)
        return env


def settings_of(repo: Repository) -> tuple[str, bytes]:
    path = next(filter(repo.disk.has, _NAMES), _NAMES[0])
    return path, repo.disk.read(path) or b""


def extending_ours(path: str, data: bytes) -> bytes:
    if has_block(data):
        return data
    if not path.endswith((".yml", ".yaml")) or {"extends", "source_dir"} & as_mapping(load_yaml(data)).keys():
        raise GateError("is not YAML, or sets `extends` or `source_dir`, so it takes no block of ours", path=path)
    return with_block(data, marked(f"extends:\n  - {JOBS}"))


def install() -> bool:
    """Whether it is here, and set its hooks up."""
    program = shutil.which("lefthook") or shutil.which("node_modules/.bin/lefthook")
    return program is not None and not subprocess.run([program, "install"], capture_output=True).returncode


def _is_required(data: bytes) -> bool:
    return any(line.partition(b" #")[0].strip() == _REQUIRED.encode() for line in data.splitlines())


RUNNER = Lefthook()
