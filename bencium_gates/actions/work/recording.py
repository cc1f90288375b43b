"""Makes receipts, signs them, and writes them to the work tree."""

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
from bencium_gates.formats.paths import RECEIPTS
from bencium_gates.git import settings
from bencium_gates.git.disk import Drafts
from bencium_gates.git.settings import OWN_SIGNERS
from bencium_gates.hosts import current_run_address
from bencium_gates.hosts.agents import current_agent
from bencium_gates.receipts import KINDS
from bencium_gates.receipts.receipt import Receipt, time_in_name
from bencium_gates.receipts.signing import own_key, sign
from bencium_gates.receipts.trust import Trust
from bencium_gates.receipts.waiver import Waiver

R = TypeVar("R", bound=Receipt[Any])

_SIGN_IT = (
    "sign it with a trusted key: add --key <file>",
    Fix("if every trusted key is lost, name a file of keys from outside", ("git", "config", OWN_SIGNERS, "<file>")),
)
_CLOCK_AHEAD = timedelta(days=1)  # a receipt from further ahead than this does not drag ours along


class Recorder(NamedTuple):
    project: Project
    key: str | None = None  # to sign with
    word: Mapping[str, object] = {}  # who agreed, and how
    earlier: Sequence[Trust] = ()  # under which a permission must count too

    def permit(self, kind: type[R], subject: str, digest: str, facts: Mapping[str, object]) -> R:
        return self.keep(self.permitted(kind, subject, digest, facts))

    def witness(self, kind: type[R], digest: str, facts: Mapping[str, object]) -> R:
        return self.keep(self.witnessed(kind, digest, facts))

    def keep(self, receipt: R) -> R:
        for path, data in files_of(receipt).items():
            self.project.write(path, data)
        return type(receipt)(self.project.disk, receipt.path, receipt.parsed)

    def permitted(self, kind: type[R], subject: str, digest: str, facts: Mapping[str, object]) -> R:
        """A permission is made only if it will count."""
        receipt = self._draft(kind, subject, digest, facts, partial(self._signature, kind.kind))
        for trust in (self.project.trust, *self.earlier):
            if doubt := trust.doubt(receipt):
                help = _SIGN_IT if kind.kind == Waiver.kind else _SIGN_IT[:1]  # only a waiver can bring in a new key
                if receipt.doubt_under(trust.policy):
                    help = ("have a person run this at a terminal",)
                raise GateError(f"this {kind.kind} would not count: {doubt}", *help)
        return receipt

    def witnessed(self, kind: type[R], digest: str, facts: Mapping[str, object], subject: str = "content") -> R:
        """What has happened is recorded even if it cannot be signed."""

        def signature(data: bytes) -> bytes | None:
            try:
                return self._signature(kind.kind, data)
            except (GateError, OSError) as error:
                tell(f"warning: {error}")
                return None

        receipt = self._draft(kind, subject, digest, facts, signature)
        if doubt := self.project.trust.doubt(receipt):
            tell(f"warning: this {kind.kind} receipt is not trusted: {doubt}; sign the next one with --key <file>")
        return receipt

    def unsigned(self, kind: type[R], subject: str, digest: str, facts: Mapping[str, object]) -> R:
        return self._draft(kind, subject, digest, facts, lambda _: None)

    def _draft(
        self,
        kind: type[R],
        subject: str,
        digest: str,
        facts: Mapping[str, object],
        signed: Callable[[bytes], bytes | None],
    ) -> R:
        project, now = self.project, datetime.now(UTC)
        when = f"{_after_newest(now, project.disk) if kind.is_ordered_by_time else now:%Y-%m-%dT%H:%M:%S.%fZ}"
        common = {"time": when, "by": settings.user(), "tool": f"{NAME} {__version__}"}
        hints = {"commit": project.head, "agent": current_agent(), "ciRun": current_run_address()}
        common |= {name: value for name, value in hints.items() if value}
        data = canonical(kind.statement_of(subject, digest, {**common, **facts, **self.word}))
        path, signature = kind.path_for(digest, when), signed(data)
        drafts = Drafts(project.repo.objects, {path: data, **({f"{path}.sig": signature} if signature else {})})
        return kind(drafts, path, kind.parse(data))

    def _signature(self, kind: str, data: bytes) -> bytes | None:
        """By the key that was given, or by git's SSH signing key where the policy lists this kind."""
        key = self.key or (own_key() if self.project.policy.asks_to_sign(kind) else None)
        return sign(data, kind, key) if key else None


def files_of(receipt: Receipt[Any]) -> dict[str, bytes]:
    """The signature first, so that a receipt is never there without it."""
    return {path: data for path in (f"{receipt.path}.sig", receipt.path) if (data := receipt.tree.read(path))}


def _after_newest(now: datetime, disk: Tree) -> datetime:
    """Now, or just after the newest receipt here: this machine's clock may be behind the one that wrote that."""
    names = (name for kind in KINDS for name in disk.names(f"{RECEIPTS}/{kind}") if name.endswith(".json"))
    latest = f"{now + _CLOCK_AHEAD:%Y%m%dT%H%M%S}"
    try:
        newest = datetime.fromisoformat(
            max(stamp for stamp in map(time_in_name, names) if stamp < latest).removesuffix(".json")
        )
    except ValueError:  # there is none, or its name is not ours
        return now
    # By an amount that differs each time, or two clones would take the same name.
    return now if now > newest else newest + timedelta(microseconds=now.microsecond + 1)
