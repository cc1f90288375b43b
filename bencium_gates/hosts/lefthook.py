"""lefthook. Its users write its file themselves, so we only read and check it."""

from collections.abc import Iterator

from bencium_gates.core.fix import Fix
from bencium_gates.git import writing
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.host import HookRunner, Protection
from bencium_gates.hosts.scripts import wiring_of_text
from bencium_gates.hosts.wiring import Wiring

_REQUIRED = "assert_lefthook_installed: true"


class Lefthook(HookRunner):
    def wiring(self, path: str, data: bytes) -> Wiring:
        wiring = wiring_of_text(path, data)
        if _is_required(data):
            wiring.guards.add(f"with {_REQUIRED}")
        return wiring

    def is_in_use(self, repo: Repository) -> bool:
        return b"bencium" in _settings(repo)[1]

    def remedy(self, repo: Repository, hook: str) -> Fix:
        return Fix("", ("lefthook", "install"))

    def protections(self, repo: Repository) -> Iterator[Protection]:
        path, data = _settings(repo)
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


def _settings(repo: Repository) -> tuple[str, bytes]:
    path = next((name for name in repo.disk.names("") if name.lstrip(".").startswith("lefthook.")), "lefthook.yml")
    return path, repo.disk.read(path) or b""


def _is_required(data: bytes) -> bool:
    return any(line.partition(b" #")[0].strip() == _REQUIRED.encode() for line in data.splitlines())


RUNNER = Lefthook()
