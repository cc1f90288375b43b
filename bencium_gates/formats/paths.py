"""Where our files live, and which paths are bookkeeping or source."""

import re

from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.patterns import matches
from bencium_gates.readers.test_side import is_test_side

HARNESS = ".harness/"
POLICY = ".harness/gates.yaml"
CONFIG = ".harness/config.yaml"
SIGNERS = ".harness/allowed_signers"
STATE = ".harness/state"
MEMORY = ".harness/memory.md"
PLANS = ".harness/plans"
ARCHIVE = ".harness/archive"
# Under the archive, as the digest leaves that out and its definition cannot change.
HANDOFFS = f"{ARCHIVE}/handoffs"
IDEAS = f"{ARCHIVE}/roadmap"
RECEIPTS = ".harness/receipts"
TASKS = "tasks.md"

# Spec tools and issue trackers write to these as work is planned, and some stage them into every commit.
_PLANNING_FOLDERS = (
    r"\.beads/|\.taskmaster/|\.specify/|specs/\d{3}-[^/]+/|openspec/|\.kiro/specs/|\.spec-workflow/|\.agent-os/"
    r"|\.planning/|\.bmad-core/|_bmad(?:-output)?/|\.tickets/|\.backlog/|backlog/(?=config\.yml$)"
)
_RECORDS = (".json", ".jsonl", ".yml", ".yaml", ".toml", ".txt")
_LICENCES = ("LICENSE", "LICENCE", "UNLICENSE", "COPYING", "NOTICE", "COPYRIGHT")
_LICENCE_ENDINGS = ("", "TXT", "LESSER", "LIB", "MIT", "APACHE", "APACHE2", "BSD", "GPL", "LGPL")


def notes_in(tree: Tree, folder: str) -> list[str]:
    """Oldest first."""
    return [f"{folder}/{name}" for name in sorted(tree.names(folder)) if name.endswith(".md")]


def is_receipt_file(path: str) -> bool:
    return path.startswith(f"{RECEIPTS}/") and path.endswith((".json", ".sig"))


def is_bookkeeping(path: str) -> bool:
    """Part of the digest's definition: changing this would orphan every stored receipt."""
    if not path.startswith(HARNESS):
        return path == TASKS
    if path.startswith((f"{PLANS}/", f"{ARCHIVE}/")):
        return path.endswith(".md")
    return path in (STATE, MEMORY, ".harness/last-verify") or is_receipt_file(path)


def _is_licence(path: str) -> bool:
    name = path.rpartition("/")[2]
    stem, dot, ending = name.upper().rpartition(".")
    if not dot or ending.isdigit():  # bin/license-server is a program; LICENSE-MIT is not
        return _is_licence_name(stem + ending) and (name[:6].isupper() or name.upper() in _LICENCES[:2])
    return (ending in _LICENCE_ENDINGS and _is_licence_name(stem)) or (ending == "TXT" and "/LICENSES/" in f"/{path}")


def _is_licence_name(stem: str) -> bool:
    return stem.replace("_", "-").partition("-")[0] in _LICENCES


def planning_folder(path: str) -> str | None:
    """The tool's folder, if this is one of its records. Scripts there are source like any other."""
    found = re.match(_PLANNING_FOLDERS, path) if path.endswith(_RECORDS) else None
    return found[0] if found else None


def is_source(path: str, policy: Policy) -> bool:
    if is_bookkeeping(path):
        return False
    free = matches(policy.free_patterns, path)
    if free is not None:
        return not free
    return not (
        (path.lower().endswith((".md", ".rst")) and not is_test_side(path))  # there it is a golden file
        or path in (POLICY, CONFIG, SIGNERS)
        or f"/{path}".endswith("/.gitignore")
        or "/_prototype/" in f"/{path}"
        or path.startswith(".harness/prototype/")
        or _is_licence(path)
        or planning_folder(path)
    )
