""".harness/gates.yaml."""

from __future__ import annotations

from bencium_gates.harness.paths import POLICY
from bencium_gates.harness.patterns import compile_patterns
from bencium_gates.model import Policy, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse_policy(data: bytes) -> dict[str, Any]:
    from posixpath import normpath

    from bencium_gates.harness.schema import conform
    from bencium_gates.harness.yaml_file import load_yaml

    policy: dict[str, Any] = conform(load_yaml(data), "gates")
    decisions, acceptance = policy.get("decisions", {}), policy.get("acceptance", {})
    if "dirs" in decisions:
        decisions["dirs"] = list(dict.fromkeys(map(normpath, decisions["dirs"])))
    if "file" in acceptance:
        acceptance["file"] = normpath(acceptance["file"])
    policy["free_rules"] = compile_patterns(policy.get("plan", {}).get("free", []))
    policy["decision_rules"] = compile_patterns(decisions.get("paths", []))
    return policy


def read_policy(tree: Tree) -> Policy:
    return Policy(tree.parsed(POLICY, parse_policy, lasting=True))
