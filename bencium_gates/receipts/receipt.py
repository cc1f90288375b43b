"""What all receipts share. Each is an in-toto Statement under .harness/receipts/<kind>/, named by subject and time."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

from bencium_gates.core.change import Change
from bencium_gates.core.errors import BadFile
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.json_file import load_json
from bencium_gates.formats.paths import HARNESS, RECEIPTS
from bencium_gates.formats.schema import validate

Facts = TypeVar("Facts", bound=Mapping[str, object])
Counts = Callable[["Receipt[Any]"], bool]

FORMAT_VERSION = 1
_REPAIR = Fix("restore it from git, or remove it with git rm, and then", ours("waive", "<why>"))


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1e6):06d}Z"


def time_in_name(path: str) -> str:
    return path.rpartition("/")[2][17:]


class Receipt(Generic[Facts]):
    kind: ClassVar[str]
    schema: ClassVar[str | None] = None  # if it is not named after the kind
    predicate_type: ClassVar[str | None] = None  # if it is not our own
    is_ordered_by_time: ClassVar[bool] = True  # and not by its place in the ledger

    def __init__(self, tree: Tree, path: str, parsed: dict[str, Any]) -> None:
        self.tree, self.path, self.parsed = tree, path, parsed
        self.statement: dict[str, Any] = parsed["statement"]
        predicate = self.statement["predicate"]
        self.facts: Facts = predicate
        self.digest: str = self.statement["subject"][0]["digest"]["sha256"]
        self.time: str = predicate["time"]
        self.by: str = predicate["by"]
        self.is_relayed: bool = predicate.get("relayed", False)
        self.commit: str | None = predicate.get("commit")  # a hint, on which no verdict rests

    @property
    def how(self) -> str:
        """How a yes arrived."""
        return "relayed" if self.is_relayed else str(self.facts.get("how", "terminal"))

    def doubt_under(self, policy: Policy) -> str | None:
        """Why the policy does not allow one that was given in this way, if it does not."""
        if self.is_relayed and self.kind not in policy.relayed:
            return f"it was relayed, and the policy's `relayed` does not list {self.kind}"
        return None

    def holds_shut(self, tree: Tree, policy: Policy) -> bool:
        """Whether `tree`, which lacks this receipt, would be open to something that it shut."""
        return False

    @classmethod
    def path_for(cls, digest: str, when: str) -> str:
        return f"{RECEIPTS}/{cls.kind}/{digest[:16]}-{when.replace('-', '').replace(':', '')}.json"

    @classmethod
    def statement_of(cls, subject: str, digest: str, facts: Mapping[str, object]) -> dict[str, Any]:
        return {
            "_type": "https://in-toto.io/Statement/v1",
            "subject": [{"name": subject, "digest": {"sha256": digest}}],
            "predicateType": cls.predicate_type or f"urn:bencium-gates:{cls.kind}",
            "predicate": {"formatVersion": FORMAT_VERSION, "kind": cls.kind, **facts},
        }

    @classmethod
    def precompute(cls, facts: Facts) -> dict[str, Any]:
        """Plain data that is cached beside the statement, so that a hook need not work it out."""
        return {}

    @classmethod
    def parse(cls, data: bytes) -> dict[str, Any]:
        from datetime import datetime  # which a hook, reading from its cache, never needs

        try:
            statement = load_json(data)
            validate(statement, "receipt")
            facts = statement["predicate"]
            if facts["kind"] != cls.kind:
                raise BadFile(f"its kind is not {cls.kind}")
            validate(facts, f"receipt-{cls.schema or cls.kind}")
            datetime.fromisoformat(facts["time"])
            return {"statement": statement, "kind": cls.kind, **cls.precompute(facts)}
        except (BadFile, ValueError) as error:
            raise BadFile(f"damaged receipt: {error}", _REPAIR) from None

    @classmethod
    def read(cls, tree: Tree, path: str) -> Self:
        return tree.derived(path, lambda: cls._read(tree, path), HARNESS)

    @classmethod
    def _read(cls, tree: Tree, path: str) -> Self:
        parsed = tree.parsed(path, cls.parse, lasting=True)
        if parsed is None:
            raise BadFile("there is no such receipt", path=path)
        receipt = cls(tree, path, parsed)
        if (parsed["kind"], path) != (cls.kind, cls.path_for(receipt.digest, receipt.time)):
            raise BadFile("damaged receipt: its name does not match its kind, subject and time", _REPAIR, path=path)
        return receipt

    @classmethod
    def paths(cls, tree: Tree, digest: str = "") -> list[str]:
        """Newest first, found by name alone."""
        folder = f"{RECEIPTS}/{cls.kind}"

        def find() -> list[str]:
            found = (f"{folder}/{name}" for name in tree.names(folder, digest[:16]) if name.endswith(".json"))
            return sorted(found, key=time_in_name, reverse=True)

        return tree.derived((folder, digest), find, HARNESS)

    @classmethod
    def each(cls, tree: Tree, digest: str) -> Iterator[Self]:
        """Newest first, and read only as far as the caller goes. A damaged one is an error."""
        found = (cls.read(tree, path) for path in cls.paths(tree, digest))
        return (receipt for receipt in found if receipt.digest == digest)

    @classmethod
    def intact(cls, tree: Tree, digest: str = "", change: Change | None = None) -> Iterator[Self]:
        """Like `each`, for uses where a damaged one simply proves nothing. Its fault goes to `change`."""
        found = cls.intact_at(tree, cls.paths(tree, digest), change)
        return (receipt for receipt in found if receipt.digest.startswith(digest))

    @classmethod
    def intact_at(cls, tree: Tree, paths: Iterable[str], change: Change | None = None) -> Iterator[Self]:
        for path in paths:
            try:
                yield cls.read(tree, path)
            except BadFile as fault:
                if change:
                    change.faults.append(fault)

    @classmethod
    def added(cls, change: Change) -> list[Self]:
        folder = f"{RECEIPTS}/{cls.kind}"
        paths = (path for path in change.added(folder) if path.rpartition("/")[0] == folder and path.endswith(".json"))
        return list(cls.intact_at(change.new, sorted(paths, key=time_in_name, reverse=True), change))
