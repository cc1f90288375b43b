"""Whether a receipt counts: the policy allows how it was given, and a trusted key signed it where one must."""

from collections.abc import Collection
from typing import Any, NamedTuple

from bencium_gates.core.change import Change
from bencium_gates.core.errors import BadFile
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.json_file import canonical
from bencium_gates.formats.paths import RECEIPTS, SIGNERS
from bencium_gates.formats.text import sha256
from bencium_gates.receipts.receipt import Receipt

RECORDED = "recorded"


def holds_a_key(signers: bytes) -> bool:
    lines = signers.removeprefix(b"\xef\xbb\xbf").splitlines()
    return any(line.strip() and not line.lstrip().startswith(b"#") for line in lines)


def signers_of(tree: Tree) -> bytes:
    try:
        return tree.read(SIGNERS) or b""
    except BadFile:
        return b"unreadable"  # holds "a key" that verifies nothing, so signatures stay required


def yeses_added(change: Change) -> list[str]:
    return [path for kind in ("approval", "waiver") for path in change.added(f"{RECEIPTS}/{kind}/")]


class Trust(NamedTuple):
    policy: Policy
    signers: bytes
    at: float | None = None  # the time of the commit being judged; None is now
    from_forks: Collection[str] = ()  # receipts, by path, into which an outsider could write any name

    def signer(self, receipt: Receipt[Any]) -> str | None:
        tree, signature_path = receipt.tree, f"{receipt.path}.sig"
        entry, signature = tree.entry(receipt.path), tree.entry(signature_path)
        if not (entry and signature and holds_a_key(self.signers)):
            return None

        def verify() -> str:
            from bencium_gates.receipts.signing import verified_signer  # which a hook has cached

            signed = tree.read(signature_path) or b""
            return verified_signer(canonical(receipt.statement), signed, receipt.kind, self.signers, self.at) or ""

        if b"valid-" in self.signers.lower() or b"cert-authority" in self.signers.lower():
            return verify() or None
        # With no key that expires, every commit under an approval gets the same answer.
        return tree.remember(f"signer-{sha256(f'{entry}{signature}'.encode() + self.signers)}", verify, True) or None

    def level(self, receipt: Receipt[Any]) -> str:
        """How much the receipt alone proves."""
        signer = self.signer(receipt)
        return f"signed by {signer}" if signer else RECORDED

    def doubt(self, receipt: Receipt[Any]) -> str | None:
        """Why the receipt does not count, if it does not."""
        if doubt := receipt.doubt_under(self.policy):
            return doubt
        if receipt.path in self.from_forks and not self.signer(receipt):
            return "it comes from a fork, and no trusted key has signed it"
        must_be_signed = self.policy.asks_to_sign(receipt.kind) and holds_a_key(self.signers)
        if not must_be_signed or self.signer(receipt):
            return None
        if receipt.tree.has(f"{receipt.path}.sig"):
            return f"its signature does not fit its content, or the key is not allowed for {receipt.kind} receipts"
        return "it has no signature"

    def with_fork(self, change: Change) -> "Trust":
        return self._replace(from_forks={*self.from_forks, *yeses_added(change)})

    def counts(self, receipt: Receipt[Any]) -> bool:
        return self.doubt(receipt) is None
