"""Gets the receipts that CI made back to the repository."""

from __future__ import annotations

import os
from tempfile import TemporaryDirectory

from bencium_gates.harness.paths import RECEIPTS, is_receipt_file
from bencium_gates.harness.receipts import KINDS
from bencium_gates.harness.text import without_boxes
from bencium_gates.judge.release import RECEIPTS_BRANCH
from bencium_gates.model import Entry, Refusal, Tree
from bencium_gates.output.terminal import listed, tell
from bencium_gates.repo import history, porcelain
from bencium_gates.workflow.project import Project

_ATTEMPTS = 3
_IDENTITY = {f"GIT_{role}_{field}": "bencium-gates" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}
# The token stays in the environment: it is in no argument, and no file.
_TOKEN_HELPER = '!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f'


class Delivery:
    """Builds its own commit on the remote's tip, so it can never push anything but receipts and their ticks."""

    def __init__(self, project: Project, remote: str) -> None:
        self._project, self._remote = project, remote
        server = os.environ.get("GITHUB_SERVER_URL")
        self._options = (
            ["-c", f"credential.{server}.helper={_TOKEN_HELPER}"] if server and os.environ.get("GH_TOKEN") else []
        )
        porcelain.stage([RECEIPTS] if project.disk.entry(RECEIPTS) else [])
        self._local = project.repo.staged(project.head).new

    def send(self, branch: str | None) -> tuple[str | None, list[str]]:
        """The branch that took them, and the receipts that it did not have before."""
        home = self._fetch(branch) if branch else None
        known = [self._project.repo.tree(tip) for tip in (home, self._fetch(RECEIPTS_BRANCH))]
        pending = {
            path: entry for path, entry in _receipt_files(self._local).items() if not any(t.entry(path) for t in known)
        }
        if not pending:
            return None, []
        refusal = ""
        for name in [*([branch] if branch and home else []), RECEIPTS_BRANCH]:
            tip = self._fetch(name)
            for _ in range(_ATTEMPTS):
                commit = self._commit(tip, pending | (self._ticks(tip) if name == branch else {}))
                pushed = porcelain.attempt(
                    *self._options, "push", "--quiet", self._remote, f"{commit}:refs/heads/{name}"
                )
                if pushed.returncode == 0:
                    return name, list(pending)
                refusal, before, tip = (
                    (pushed.stdout + pushed.stderr).decode(errors="replace").strip(),
                    tip,
                    self._fetch(name),
                )
                if tip == before:  # it was no race, so trying again would not help
                    break
            tell(f"note: {name} did not take the receipts:\n{refusal}")
        for path in pending:
            tell(f"--- {path}\n{(self._local.read(path) or b'').decode(errors='replace')}")
        way_out = "give the job `contents: write`; commit the receipts, printed above, by hand"
        raise Refusal(f"these receipts could not be pushed, and exist only here:{listed(list(pending))}", way_out)

    def _fetch(self, branch: str) -> str | None:
        tracking = f"refs/remotes/{self._remote}/{branch}"
        fetched = porcelain.attempt(
            *self._options, "fetch", "--quiet", "--", self._remote, f"+refs/heads/{branch}:{tracking}"
        )
        return porcelain.run("rev-parse", tracking).strip() if fetched.returncode == 0 else None

    def _ticks(self, tip: str | None) -> dict[str, Entry]:
        """Ticks go only where nothing else has happened since the run began."""
        project, path = self._project, self._project.policy.acceptance_file
        entry, theirs = self._local.entry(path), project.repo.tree(tip)
        is_behind_us = tip and project.head and history.merge_base(tip, project.head) == tip
        # An earlier delivery from this run moves the branch, but brings nothing that we do not have.
        is_ours = theirs.entry(path) == project.committed.entry(path) and all(
            map(self._local.entry, _receipt_files(theirs))
        )
        is_same_list = without_boxes(theirs.read(path) or b"") == without_boxes(self._local.read(path) or b"")
        return {path: entry} if entry and (is_behind_us or is_ours) and is_same_list else {}

    def _commit(self, parent: str | None, entries: dict[str, Entry]) -> str:
        with TemporaryDirectory() as folder:
            env = {"GIT_INDEX_FILE": f"{folder}/index"}
            porcelain.run("read-tree", parent or "--empty", env=env)
            listing = "".join(f"{mode} {object_id}\t{path}\0" for path, (mode, object_id) in entries.items())
            porcelain.run("update-index", "-z", "--index-info", env=env, stdin=listing)
            tree = porcelain.run("write-tree", env=env).strip()
        identity = {} if porcelain.config("user.email") else _IDENTITY
        parents = ["-p", parent] if parent else []
        return porcelain.run(
            "commit-tree", *parents, "-m", "chore: record receipts [skip ci]", tree, env=identity
        ).strip()


def _receipt_files(tree: Tree) -> dict[str, Entry]:
    entries = (
        (f"{RECEIPTS}/{kind}/{name}", entry)
        for kind in KINDS
        for name, entry in tree.children(f"{RECEIPTS}/{kind}").items()
    )
    return {path: entry for path, entry in entries if is_receipt_file(path)}
