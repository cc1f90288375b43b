"""GitLab CI."""

import os

from bencium_gates.core.tree import Tree
from bencium_gates.hosts.host import CIRun, CIService
from bencium_gates.hosts.scripts import wiring_of_text
from bencium_gates.hosts.wiring import Wiring

_OURS = ".gitlab/bencium-gates.yml"


class GitLab(CIService):
    sign = ".gitlab-ci.yml"
    workflows = dict.fromkeys(("audit", "deploy-gate"), (_OURS, "ci/gitlab-ci.yml"))
    next_step = f"add `include: [{_OURS}]` to .gitlab-ci.yml"

    def wiring(self, path: str, data: bytes) -> Wiring:
        return wiring_of_text(path, data)

    def run(self) -> CIRun:
        told = os.environ.get
        target = told("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or told("CI_MERGE_REQUEST_DIFF_BASE_SHA")
        request = (target, told("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or "HEAD") if target else None
        return CIRun(request, told("CI_DEFAULT_BRANCH"), told("CI_COMMIT_BRANCH"), told("CI_COMMIT_BEFORE_SHA"))

    def address(self) -> str | None:
        return os.environ.get("CI_JOB_URL")

    def is_read(self, path: str, tree: Tree) -> bool:
        return path == self.sign or os.fsencode(path) in (tree.read(self.sign) or b"")


SERVICE = GitLab()
