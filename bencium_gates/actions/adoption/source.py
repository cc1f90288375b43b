"""Where this program can be installed from, for the references that `init` writes."""

import json
import os
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from bencium_gates.core.errors import GateError
from bencium_gates.git.process import GitProcess


class Source(NamedTuple):
    url: str
    revision: str

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file://")

    @property
    def action(self) -> str | None:
        """`uses:` can name only a repository on GitHub, and refuses a short commit id. pip takes any."""
        hosted = re.fullmatch(r"\w+://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", self.url_for_ci)
        is_short = re.fullmatch(r"[0-9a-fA-F]{4,39}", self.revision)
        return f"{hosted[1]}/ci@{self.revision}" if hosted and not is_short else None

    @property
    def url_for_ci(self) -> str:
        """A CI job has no SSH key."""
        return re.sub(r"^ssh://(?:[^/@]+@)?([^/:]+)(?::\d+)?", r"https://\1", self.url)

    @property
    def requirement(self) -> str:
        return f"git+{self.url_for_ci}@{self.revision}"


def _as_url(location: str, folder: str) -> str:
    """A git location as a URL with no secret in it, for it will be committed."""
    location = location.removeprefix("git+")
    if "://" in location:
        return re.sub(r"^(https?://)[^/]*@", r"\1", location)
    if scp := re.fullmatch(r"([\w.-]+@[\w.-]+):/?(.+)", location):
        return f"ssh://{scp[1]}/{scp[2]}"
    return Path(folder, os.path.expanduser(location)).resolve().as_uri()


def given(text: str, folder: str) -> Source:
    location, _, revision = text.rpartition("@")
    source = Source(_as_url(location, folder), revision)
    if not location or not _is_plain(source):
        raise GateError(f"--source must be a git URL or path, then @, then a tag or commit id, not {text!r}")
    return source


def _is_plain(source: Source) -> bool:
    return bool(re.fullmatch(r"[\w%+.:/@~-]+", source.url) and re.fullmatch(r"\w[\w./-]*", source.revision))


def installed() -> Source | None:
    """From pip's record of a git URL, or of a folder that is a git checkout. A wheel tells nothing."""
    try:
        record = json.loads(metadata.distribution("bencium-gates").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    source = None
    if record.get("vcs_info", {}).get("vcs") == "git":
        source = Source(_as_url(record["url"], "/"), record["vcs_info"]["commit_id"])
    elif "dir_info" in record:
        source = _checkout(unquote(urlsplit(record["url"]).path))
    return source if source and _is_plain(source) else None


def _checkout(folder: str) -> Source | None:
    def ask(*args: str) -> str:
        return GitProcess(*args, env={"GIT_DIR": f"{folder}/.git"}).output(allow=range(256)).strip()

    revision = ask("rev-parse", "--quiet", "--verify", "HEAD")
    is_pushed = ask("for-each-ref", "--contains=HEAD", "refs/remotes/origin")
    location = (is_pushed and ask("config", "--get", "remote.origin.url")) or folder
    return Source(_as_url(location, folder), revision) if revision else None
