"""Whether a receipt counts: the policy allows how it was given, and a trusted key signed it where one must."""

from __future__ import annotations

from bencium_gates.harness.paths import SIGNERS
from bencium_gates.harness.receipts import Receipt, canonical
from bencium_gates.model import BadFile, Policy, Tree

RECORDED = "recorded"


def holds_a_key(signers: bytes) -> bool:
    lines = signers.removeprefix(b"\xef\xbb\xbf").splitlines()
    return any(line.strip() and not line.lstrip().startswith(b"#") for line in lines)


def signers_of(tree: Tree) -> bytes:
    try:
        return tree.read(SIGNERS) or b""
    except BadFile:
        return b"unreadable"  # holds "a key" that verifies nothing, so signatures stay required


class Trust:
    def __init__(self, policy: Policy, signers: bytes, at: float | None = None) -> None:
        """`at` is the time of the commit being judged; None is now."""
        self.policy, self.signers, self.at = policy, signers, at

    def signer(self, receipt: Receipt) -> str | None:
        if not holds_a_key(self.signers):
            return None
        tree = receipt.tree
        entry, signature = tree.entry(receipt.path), tree.entry(f"{receipt.path}.sig")
        if not (entry and signature):
            return None

        def verify() -> str:
            from bencium_gates.evidence.signing import verified_signer

            signed = tree.read(f"{receipt.path}.sig") or b""
            return verified_signer(canonical(receipt.statement), signed, receipt.kind, self.signers, self.at) or ""

        if b"valid-" in self.signers.lower() or b"cert-authority" in self.signers.lower():
            return verify() or None
        # With no key that expires, every commit under an approval gets the same answer.
        keys = int.from_bytes(self.signers) % (2**127 - 1)
        return tree.remember(f"signer-{entry[1]}-{signature[1]}-{keys:x}", verify, lasting=True) or None

    def level(self, receipt: Receipt) -> str:
        """How much the receipt alone proves."""
        signer = self.signer(receipt)
        return f"signed by {signer}" if signer else RECORDED

    def doubt(self, receipt: Receipt) -> str | None:
        """Why the receipt does not count, if it does not."""
        if receipt.facts.get("relayed") and receipt.kind not in self.policy.relayed:
            return f"it was relayed, and the policy's `relayed` does not list {receipt.kind}"
        must_be_signed = self.policy.asks_to_sign(receipt.kind) and holds_a_key(self.signers)
        if not must_be_signed or self.signer(receipt):
            return None
        if receipt.tree.entry(f"{receipt.path}.sig"):
            return f"its signature does not fit its content, or the key is not allowed for {receipt.kind} receipts"
        return "it has no signature"

    def counts(self, receipt: Receipt) -> bool:
        return self.doubt(receipt) is None
