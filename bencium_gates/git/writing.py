"""Whatever writes to a repository or talks to a remote. It all goes through GitPython."""

import os
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bencium_gates.core.errors import Refusal
from bencium_gates.core.fix import Fix
from bencium_gates.core.tree import Entry
from bencium_gates.git import settings
from bencium_gates.git.process import TRUE_HISTORY, git_failure, literal

_IDENTITY = {f"GIT_{role}_{field}": "bencium-gates" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}


class Attempt(NamedTuple):
    passed: bool
    output: str
    errors: str

    @property
    def said(self) -> str:
        return f"{self.output}\n{self.errors}".strip()


def attempt(
    verb: str, *args: str, env: Mapping[str, str] = {}, config: Iterable[str] = (), seconds: float | None = None
) -> Attempt:
    # Importing GitPython takes longer than a whole hook. Its object and index APIs fail under SHA-256, reftable and
    # sparse indexes, so we use only `Git`, the class of `repo.git`.
    from git import Git

    # It sets the C locale, which would reach the user's own hooks.
    locale = {name: os.environ.get(name, "") for name in ("LC_ALL", "LANGUAGE")}
    command = getattr(Git()(c=list(config)), verb.replace("-", "_"))
    environment = {**locale, **TRUE_HISTORY, **env}
    code, output, errors = command(
        *args, env=environment, with_extended_output=True, with_exceptions=False, kill_after_timeout=seconds
    )
    return Attempt(code == 0, output, errors)


def perform(verb: str, *args: str, env: Mapping[str, str] = {}) -> str:
    result = attempt(verb, *args, env=env)
    if not result.passed:
        raise git_failure(verb, result.errors)
    return result.output


def stage(paths: Iterable[str]) -> None:
    """Stage these files or their removal, even if an ignore rule or a sparse checkout covers them."""
    for path_exists, group in groupby(sorted(paths, key=os.path.lexists), key=os.path.lexists):
        verb = ("add",) if path_exists else ("rm", "--quiet", "--cached", "--ignore-unmatch")
        perform(*verb, "--force", "--sparse", "--", *literal(*group))


def commit_only(paths: Iterable[str], message: str) -> None:
    """Commit these paths, through the hooks, and leave whatever else is staged."""
    own = set(paths)
    # Under --only, what a hook stages is committed but left out of the real index, and then shows as a change.
    staged = perform("diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z").split("\0")[:-1]
    only = () if own.issuperset(staged) else ("--only", "--", *literal(*own))
    result = attempt("commit", "--quiet", "--message", message, *only)
    if not result.passed:
        problem = f"the files are written and staged, but git did not commit them:\n{result.said}"
        raise Refusal(problem, Fix("", ("git", "commit")))


def commit_on(git_dir: str, parent: str | None, files: Mapping[str, Entry | bytes], message: str) -> str:
    """A commit that adds files, stored or new, to its parent. It touches no branch, index or work tree."""
    with TemporaryDirectory(dir=git_dir) as folder:
        env = {"GIT_INDEX_FILE": f"{folder}/index"}
        perform("read-tree", "--no-sparse-checkout", parent or "--empty", env=env)
        entries = {path: file for path, file in files.items() if not isinstance(file, bytes)} | _stored(files, folder)
        additions = [word for path, entry in entries.items() for word in ("--cacheinfo", *entry, path)]
        for start in range(0, len(additions), 2000):  # few enough for any command line
            perform("update-index", "--add", *additions[start : start + 2000], env=env)
        tree = perform("write-tree", env=env)
    return _commit(tree, parent, message)


def _commit(tree: str, parent: str | None, message: str) -> str:
    words = (*(["-p", parent] if parent else []), "-m", message, tree)
    identity = {} if settings.get("user.email") else _IDENTITY
    signed = settings.get("commit.gpgSign", "--bool") == "true" and attempt("commit-tree", "-S", *words, env=identity)
    # A key that is not at hand must not lose the record.
    return signed.output if signed and signed.passed else perform("commit-tree", *words, env=identity)


def _stored(files: Mapping[str, Entry | bytes], folder: str) -> dict[str, Entry]:
    new = {path: data for path, data in files.items() if isinstance(data, bytes)}
    drafts = [Path(folder, str(number)) for number in range(len(new))]
    for draft, data in zip(drafts, new.values(), strict=True):
        draft.write_bytes(data)
    ids = perform("hash-object", "-w", "--no-filters", *map(str, drafts)).split() if new else []
    return {path: ("100644", object_id) for path, object_id in zip(new, ids, strict=True)}


def merged_tree(ours: str, theirs: str) -> str | None:
    """None if they conflict, or if git may not store the result."""
    result = attempt("merge-tree", "--write-tree", ours, theirs)
    return result.output.split()[0] if result.passed else None
