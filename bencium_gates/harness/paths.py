"""Where our files live, and which paths are bookkeeping or source."""

from __future__ import annotations

from bencium_gates.harness.patterns import verdict
from bencium_gates.model import Policy

POLICY = ".harness/gates.yaml"
CONFIG = ".harness/config.yaml"
SIGNERS = ".harness/allowed_signers"
STATE = ".harness/state"
MEMORY = ".harness/memory.md"
PLANS = ".harness/plans"
ARCHIVE = ".harness/archive"
RECEIPTS = ".harness/receipts"
TASKS = "tasks.md"
PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"

_LICENCES = ("LICENSE", "LICENCE", "UNLICENSE", "COPYING", "NOTICE", "COPYRIGHT")
_LICENCE_ENDINGS = ("", "TXT", "LESSER", "LIB", "MIT", "APACHE", "APACHE2", "BSD", "GPL", "LGPL")


def is_receipt_file(path: str) -> bool:
    return path.startswith(f"{RECEIPTS}/") and path.endswith((".json", ".sig"))


def is_bookkeeping(path: str) -> bool:
    """Part of the digest's definition: changing this would orphan every stored receipt."""
    if not path.startswith(".harness/"):
        return path == TASKS
    if path.startswith((f"{PLANS}/", f"{ARCHIVE}/")):
        return path.endswith(".md")
    return path in (STATE, MEMORY, ".harness/last-verify") or is_receipt_file(path)


def _is_licence(path: str) -> bool:
    name = path.rpartition("/")[2]
    stem, dot, ending = name.upper().rpartition(".")
    if not dot or ending.isdigit():  # bin/license-server is a program; LICENSE-MIT is not
        stem, ending = stem + ending, "" if name[:6].isupper() or name.upper() in _LICENCES[:2] else "?"
    named = stem.replace("_", "-").partition("-")[0] in _LICENCES
    return ending in _LICENCE_ENDINGS and (named or (ending == "TXT" and "/LICENSES/" in f"/{path}"))


def is_source(path: str, policy: Policy) -> bool:
    if is_bookkeeping(path):
        return False
    free = verdict(policy.free_rules, path)
    if free is not None:
        return not free
    return not (
        path.lower().endswith((".md", ".rst"))
        or path in (POLICY, CONFIG, SIGNERS)
        or f"/{path}".endswith("/.gitignore")
        or "/_prototype/" in f"/{path}"
        or path.startswith(".harness/prototype/")
        or _is_licence(path)
    )


def is_workflow(path: str) -> bool:
    return path.rpartition("/")[0] == ".github/workflows" and path.endswith((".yml", ".yaml"))


def may_call_us(path: str) -> bool:
    """A hook runner's configuration, a tracked hook or a CI definition."""
    return (
        is_workflow(path)
        or path in (PRE_COMMIT_CONFIG, ".gitlab-ci.yml")
        or path.startswith(
            (".husky/", ".githooks/", ".lefthook/", ".gitlab/", "lefthook.", ".lefthook.", ".config/lefthook.")
        )
    )
