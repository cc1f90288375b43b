"""`pre-commit install` sets up one stage unless told otherwise, which would leave our other hooks silently off."""

from __future__ import annotations

from bencium_gates.harness.hook_ids import HOOK_IDS, configured_stages
from bencium_gates.harness.paths import PRE_COMMIT_CONFIG
from bencium_gates.model import Refusal, Tree
from bencium_gates.repo.process import ask
from bencium_gates.repo.repository import Repository

INSTALL_ARGS = ["install", *(f"--hook-type={stage}" for stage in HOOK_IDS.values())]


def require_installed(repo: Repository, index: Tree) -> None:
    stages = index.parsed(PRE_COMMIT_CONFIG, configured_stages, lasting=True) or []
    folder = repo.git_path("hooks")
    scripts = {stage: _script(f"{folder}/{stage}") for stage in stages}
    missing = [
        stage for stage, text in scripts.items() if not any(name in text for name in ("pre-commit", "prek", "bencium"))
    ]
    if missing:  # on newer git, prek registers its hooks in the configuration
        registered = ask("config", "--get-regexp", r"^hook\..*\.event$").split()
        missing = [stage for stage in missing if stage not in registered]
    if missing:
        runner = "pre-commit" if "pre_commit" in scripts.get("pre-commit", "") else "prek"
        problem = f"lists gates for {', '.join(missing)}, but git does not run them"
        raise Refusal(problem, " ".join([runner, *INSTALL_ARGS]), PRE_COMMIT_CONFIG)


def _script(path: str) -> str:
    try:
        with open(path, errors="replace") as file:
            return file.read(10_000)
    except (FileNotFoundError, NotADirectoryError):
        return ""
