"""Receipts whose subject is the content, and which say how something went."""

from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.digest import content_digest
from bencium_gates.receipts.receipt import Facts, Receipt


class ContentReceipt(Receipt[Facts]):
    @property
    def passed(self) -> bool:
        return self.facts["result"] == "PASSED"

    @property
    def objects(self) -> bool:
        """Whether it speaks against its content."""
        return not self.passed

    def holds_shut(self, tree: Tree, policy: Policy) -> bool:
        return self.objects and self.digest == content_digest(tree, policy.acceptance_file)
