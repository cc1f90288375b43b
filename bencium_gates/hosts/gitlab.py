"""GitLab CI."""

import os
from collections.abc import Mapping

from bencium_gates.core.errors import BadFile
from bencium_gates.core.tree import Tree
from bencium_gates.formats.yaml_file import as_mapping, load_yaml
from bencium_gates.hosts.host import CIRun, CIService
from bencium_gates.hosts.scripts import wiring_of_text
from bencium_gates.hosts.token import token
from bencium_gates.hosts.wiring import Wiring

MAIN, OURS, _DEPLOYS = ".gitlab-ci.yml", ".gitlab/bencium-gates.yml", ".gitlab/bencium-deploy.yml"
_HELPER = '!f() { echo "password=$BENCIUM_TOKEN"; }; f'


class GitLab(CIService):
    workflows: Mapping[str, tuple[str, str]] = {
        "audit": (OURS, "ci/gitlab-ci.yml"),
        "deploy-gate": (_DEPLOYS, "ci/gitlab-deploy.yml"),
    }
    newer_than: Mapping[str, str] = {_DEPLOYS: OURS}

    def wiring(self, path: str, data: bytes) -> Wiring:
        wiring = wiring_of_text(path, data)
        included = (ours for ours, _ in self.workflows.values() if _names(data, ours))
        wiring.guards.update(f"the jobs in {ours}" for ours in included)
        return wiring

    def run(self) -> CIRun:
        told = os.environ.get
        run = CIRun(None, told("CI_DEFAULT_BRANCH"), told("CI_COMMIT_BRANCH"), told("CI_COMMIT_BEFORE_SHA"))
        # Only a merged-results pipeline is told the target's commit.
        target = told("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or told("CI_MERGE_REQUEST_DIFF_BASE_SHA")
        if not target:
            return run
        return run._replace(
            pull_request=(target, told("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or "HEAD"),
            target_branch=told("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
            is_from_fork=told("CI_MERGE_REQUEST_SOURCE_PROJECT_ID") != told("CI_MERGE_REQUEST_PROJECT_ID"),
        )

    def address(self) -> str | None:
        return os.environ.get("CI_JOB_URL")

    def credentials(self) -> list[str]:
        """The address of origin holds the job's own token, which may push only where a project allows that."""
        scheme, _, rest = os.environ.get("CI_PROJECT_URL", "").partition("://")
        if not (rest and token()):
            return []
        address = f"{scheme}://bencium-gates@{rest}.git"
        # The empty value drops other helpers, which would store the token.
        return [f"remote.origin.pushurl={address}", *(f"credential.{address}.helper={one}" for one in ("", _HELPER))]

    def is_read(self, path: str, tree: Tree) -> bool:
        if missing_stages(tree):  # GitLab refuses the whole pipeline
            return False
        main = tree.read(MAIN) or b""
        return path == MAIN or _names(main, path) or (_names(main, OURS) and _names(tree.read(OURS) or b"", path))


def _names(data: bytes, path: str) -> bool:
    return any(os.fsencode(path) in line.partition(b"#")[0] for line in data.splitlines())


def stages_of(pipeline: object) -> list[str]:
    stages = as_mapping(pipeline).get("stages")
    return list(map(str, stages)) if isinstance(stages, list) else []


def missing_stages(tree: Tree) -> list[str]:
    """Those that our jobs name, and the project's `stages:` leave out."""
    try:
        main, *ours = (tree.parsed(path, load_yaml) for path in (MAIN, OURS, _DEPLOYS))
    except BadFile:  # GitLab reads more than we do, such as a header of inputs
        return []
    listed, jobs = stages_of(main), (job for document in ours for job in as_mapping(document).values())
    named = {str(job["stage"]) for job in map(as_mapping, jobs) if "stage" in job}
    return sorted(named - {".pre", ".post", *listed}) if listed else []


SERVICE = GitLab()
