"""Our ids in .pre-commit-hooks.yaml, and the git hook that each stands for."""

HOOK_IDS = {
    "bencium-pre-commit": "pre-commit",
    "bencium-commit-msg": "commit-msg",
    "bencium-backstop": "prepare-commit-msg",
    "bencium-pre-push": "pre-push",
}
PROBE = "BENCIUM_GATES_PROBE"  # set by doctor
NO_REFS = ", with no refs"


def configured_stages(data: bytes) -> list[str]:
    """The git hooks at which a .pre-commit-config.yaml runs us."""
    from bencium_gates.harness.paths import PRE_COMMIT_CONFIG
    from bencium_gates.harness.pipelines import read_wiring

    guards = read_wiring(PRE_COMMIT_CONFIG, data).guards
    return [stage for stage in HOOK_IDS.values() if f"hook {stage}" in guards]
