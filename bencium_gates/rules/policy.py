""".harness/gates.yaml. It names rules and kinds of receipt, so it is read beside their registries."""

from posixpath import normpath
from typing import Any

from bencium_gates.core.errors import BadFile
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.paths import POLICY
from bencium_gates.formats.patterns import compile_patterns
from bencium_gates.formats.schema import conform
from bencium_gates.formats.yaml_file import load_yaml
from bencium_gates.receipts import KINDS
from bencium_gates.rules import RULES

_FORMATS = {
    "receipt-kind": lambda value: value in list(KINDS),
    "rule-id": lambda value: any(rule.id == value and rule.can_be_disabled for rule in RULES.values()),
}


def parse_policy(data: bytes) -> dict[str, Any]:
    """The fields of a Policy that the file sets, as plain data."""
    document = conform(load_yaml(data), "gates", _FORMATS)
    plan, decisions, acceptance, audit = (document.get(key, {}) for key in ("plan", "decisions", "acceptance", "audit"))
    fields = {
        "exists": True,
        "plan_required": plan.get("required"),
        "small": plan.get("small"),
        "free": plan.get("free"),
        "free_patterns": compile_patterns(plan.get("free", ())),
        "decision_dirs": list(dict.fromkeys(map(normpath, decisions.get("dirs", ())))) or None,
        "decision_paths": decisions.get("paths"),
        "decision_patterns": compile_patterns(decisions.get("paths", ())),
        "acceptance_file": acceptance.get("file") and normpath(acceptance["file"]),
        "require_receipt": acceptance.get("require_receipt"),
        "since": audit.get("since"),
        **{key: document.get(key) for key in ("relayed", "signed", "disable", "reviews")},
    }
    return {
        name: tuple(value) if isinstance(value, list) else value for name, value in fields.items() if value is not None
    }


def read_policy(tree: Tree) -> Policy:
    return Policy(**tree.parsed(POLICY, parse_policy, lasting=True) or {})


def valid_policy(tree: Tree) -> Policy | None:
    try:
        policy = read_policy(tree)
    except BadFile:
        return None
    return policy if policy.exists else None
