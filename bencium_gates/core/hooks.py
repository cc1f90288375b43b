"""The git hooks at which we run."""

HOOK_IDS = {  # as in .pre-commit-hooks.yaml
    "bencium-pre-commit": "pre-commit",
    "bencium-commit-msg": "commit-msg",
    "bencium-backstop": "prepare-commit-msg",
    "bencium-pre-push": "pre-push",
}
BACKSTOP = "prepare-commit-msg"
PROBE = "BENCIUM_GATES_PROBE"  # set by doctor
NO_REFS = ", with no refs"
