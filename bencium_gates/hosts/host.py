"""What a CI service and a hook runner must be able to do."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TextIO

from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, Help
from bencium_gates.core.tree import Tree
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.wiring import Wiring

if TYPE_CHECKING:
    from bencium_gates.hosts.forge import Forge


class CIRun(NamedTuple):
    pull_request: tuple[str, str] | None = None  # its target and its head
    default_branch: str | None = None
    branch: str | None = None
    before: str | None = None  # where the branch was before this push
    started_by: str | None = None  # the person who started it by hand, if one did
    number: int | None = None  # of the pull request
    target_branch: str | None = None
    is_from_fork: bool = False
    is_queued: bool = False  # in a merge queue


class Protection(NamedTuple):
    name: str
    problem: str | None  # why it is off
    help: Help


class Host:
    def wiring(self, path: str, data: bytes) -> Wiring:
        """What one of its files does with us."""
        raise NotImplementedError


class CIService(Host):
    workflows: Mapping[str, tuple[str, str]]  # gate: the file that `init` writes for it, and its template
    newer_than: Mapping[str, str] = {}  # a file that 0.1.0 did not write: the one that it wrote for that job

    def run(self) -> CIRun:
        raise NotImplementedError

    def address(self) -> str | None:
        """The page of this run."""
        return None

    def is_read(self, path: str, tree: Tree) -> bool:
        """Whether the service really reads this file of its own."""
        return True

    def publish(self, verdict: str, findings: Sequence[Finding], log: TextIO, page: str | None) -> None:
        """Show a verdict in the service's own pages. `page` is Markdown that tells it already."""

    def hand_on(self, name: str, value: str) -> None:
        """To a later step or job."""

    def forge(self, token: str) -> "Forge | None":
        return None

    def credentials(self) -> list[str]:
        """Git settings with which a job may push."""
        return []


class HookRunner(Host):
    def is_in_use(self, repo: Repository) -> bool:
        raise NotImplementedError

    def remedy(self, repo: Repository, hook: str) -> Fix | None:
        """For a hook that does not fire, if that hook is this runner's to install."""
        raise NotImplementedError

    def protections(self, repo: Repository) -> Iterable[Protection]:
        return ()

    def probe_environment(self, repo: Repository, hook: str, scratch: str) -> dict[str, str]:
        """What it needs to reach our hook when `doctor` fires it."""
        return {}
