"""Writes receipts, and signs them."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, NamedTuple, TypeVar

from bencium_gates import __version__
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import NAME, Fix
from bencium_gates.core.tree import Tree
from bencium_gates.formats.json_file import canonical
from bencium_gates.git import files, settings
from bencium_gates.git.settings import OWN_SIGNERS
from bencium_gates.hosts import current_run_address
from bencium_gates.hosts.agents import current_agent
from bencium_gates.receipts import KINDS, of_any_kind
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.signing import sign
from bencium_gates.receipts.trust import Trust

R = TypeVar("R", bound=Receipt[Any])
_SIGN_IT = (
    "sign it with a trusted key: add --key <file>",
    Fix("if every trusted key is lost, name a file of keys from outside", ("git", "config", OWN_SIGNERS, "<file>")),
)


class Recorder(NamedTuple):
    project: Project
    key: str | None = None  # to sign with
    word: Mapping[str, object] = {}  # who agreed, and how
    earlier: Sequence[Trust] = ()  # under which a permission must count too

    def permit(self, kind: type[R], subject: str, digest: str, facts: Mapping[str, object]) -> R:
        """A permission is written only if it will count."""
        receipt = self._write(kind, subject, digest, facts, partial(self._signature, kind.kind))
        for trust in (self.project.trust, *self.earlier):
            if doubt := trust.doubt(receipt):
                for path in filter(self.project.disk.has, (receipt.path, f"{receipt.path}.sig")):
                    files.remove(path)
                help = ("have a person run this at a terminal",) if receipt.doubt_under(trust.policy) else _SIGN_IT
                raise GateError(f"this {kind.kind} would not count: {doubt}", *help)
        return receipt

    def witness(self, kind: type[R], digest: str, facts: Mapping[str, object]) -> R:
        """What happened to the content is written even if it cannot be signed."""

        def signature(data: bytes) -> bytes | None:
            try:
                return self._signature(kind.kind, data)
            except GateError as error:
                tell(f"warning: {error}")
                return None

        receipt = self._write(kind, "content", digest, facts, signature)
        if doubt := self.project.trust.doubt(receipt):
            tell(f"warning: this {kind.kind} receipt is not trusted: {doubt}; sign the next one with --key <file>")
        return receipt

    def _write(
        self,
        kind: type[R],
        subject: str,
        digest: str,
        facts: Mapping[str, object],
        signed: Callable[[bytes], bytes | None],
    ) -> R:
        project = self.project
        with files.locked():
            when = _next_moment(project.disk, digest)
            common = {"time": when, "by": settings.user(), "tool": f"{NAME} {__version__}"}
            hints = {"commit": project.head, "agent": current_agent(), "ciRun": current_run_address()}
            common |= {name: value for name, value in hints.items() if value}
            data = canonical(kind.statement_of(subject, digest, {**common, **facts, **self.word}))
            path, parsed = kind.path_for(digest, when), kind.parse(data)
            if signature := signed(data):
                project.write(f"{path}.sig", signature)
            project.write(path, data)
        return kind(project.disk, path, parsed)

    def _signature(self, kind: str, data: bytes) -> bytes | None:
        """By the key that was given, or by git's SSH signing key where the policy lists this kind."""
        key = self.key
        if not key and self.project.policy.asks_to_sign(kind) and settings.get("gpg.format") == "ssh":
            key = settings.get("user.signingKey")
        return sign(data, kind, key) if key else None


def _next_moment(disk: Tree, digest: str) -> str:
    """Now, or just after this subject's newest receipt if another machine's clock ran a little ahead."""
    newest = of_any_kind(disk, (path for kind in KINDS.values() for path in kind.paths(disk, digest)[:1]))
    times = (datetime.fromisoformat(receipt.time) + timedelta(microseconds=1) for receipt in newest)
    return max([datetime.now(UTC), *times]).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
