"""Pull requests on GitHub: which reviews count, our comment, and running a check again."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from bencium_gates.formats.text import tidy
from bencium_gates.hosts.forge import Forge, NoAnswer
from bencium_gates.hosts.github_api import Api
from bencium_gates.hosts.github_events import is_from_fork
from bencium_gates.receipts.pull_request import PullFacts, ReviewFacts

_MARK = "<!-- bencium-gates summary -->"
_COMMENT_CHARACTERS = 60_000  # GitHub takes 65,536
_OPINIONS = ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")
_WAITS, _WAIT_SECONDS = 300, 3
_NOT_SAID = re.compile(r"(?ms)<!--.*?(?:-->|\Z)|^ *(```|~~~).*?(?:^ *\1|\Z)")


@contextmanager
def _as_described() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError):
        raise NoAnswer("GitHub's answer is not as its API describes") from None


class GitHubForge(Forge):
    def __init__(self, api: Api) -> None:
        self._api, self.notes = api, []
        self._may_write: dict[str, bool] = {}

    @_as_described()
    def pull_request(self, number: int, head: str | None = None) -> PullFacts:
        pull = self._api.call("GET", f"pulls/{number}")
        head = head or pull["head"]["sha"]
        return {
            "number": number,
            "title": pull["title"],
            "url": pull["html_url"],
            "author": (pull["user"] or {}).get("login", "unknown"),
            "base": pull["base"]["sha"],
            "head": head,
            "fork": is_from_fork(pull),
            "reviews": list(self._approvals(pull, head)),
            "commits": [],
        }

    def _approvals(self, pull: dict[str, Any], head: str) -> Iterator[ReviewFacts]:
        reviews = self._api.each(f"pulls/{pull['number']}/reviews")
        latest = {one["user"]["login"]: one for one in reviews if one["user"] and one["state"] in _OPINIONS}
        for name, review in latest.items():
            if review["state"] != "APPROVED":
                continue
            if doubt := self._doubt(review, pull, head):
                self.notes.append(f"the approval of #{pull['number']} by {name} does not count: {doubt}")
            else:
                yield _facts_of(review)

    def _doubt(self, review: dict[str, Any], pull: dict[str, Any], head: str) -> str | None:
        name = review["user"]["login"]
        if review["user"]["type"] != "User":
            return "it is a bot's"
        if name.lower() in _authors(pull):
            return "it is the author's own"
        if review["commit_id"] != head:
            return "it is for an earlier commit"
        if name not in self._may_write:
            level = self._api.call("GET", f"collaborators/{quote(name, safe='')}/permission")["permission"]
            self._may_write[name] = level in ("admin", "write")
        return None if self._may_write[name] else "they have no write access"

    @_as_described()
    def merged_with(self, commit: str, branch: str) -> int | None:
        pulls = self._api.each(f"commits/{commit}/pulls")
        return next(
            (int(pull["number"]) for pull in pulls if pull["merged_at"] and pull["base"]["ref"] == branch), None
        )

    @_as_described()
    def comment(self, number: int, text: str, is_news: bool) -> None:
        cut = text[:_COMMENT_CHARACTERS].rpartition("\n")[0] + "\n\nThe rest is in the run's summary."
        body = f"{_MARK}\n{cut if text[_COMMENT_CHARACTERS:] else text}"
        comments = self._api.each(f"issues/{number}/comments")
        # Anyone can copy the mark into a comment of their own.
        ours = (one for one in comments if (one["user"] or {}).get("type") == "Bot" and one["body"].startswith(_MARK))
        earlier = next(ours, None)
        if earlier and earlier["body"] != body:
            self._api.call("PATCH", f"issues/comments/{earlier['id']}", {"body": body})
        elif is_news and not earlier:
            self._api.call("POST", f"issues/{number}/comments", {"body": body})

    @_as_described()
    def run_again(self, workflow: str, head: str) -> str | None:
        listing = f"actions/workflows/{quote(workflow, safe='')}/runs?event=pull_request&head_sha={head}&per_page=1"
        for _ in range(_WAITS):  # GitHub will not restart a run that has not ended
            run = next(iter(self._api.call("GET", listing)["workflow_runs"]), None)
            if run is None:
                return None
            if run["status"] == "completed":
                self._api.call("POST", f"actions/runs/{run['id']}/rerun", {})
                return str(run["html_url"])
            time.sleep(_WAIT_SECONDS)
        raise NoAnswer(f"the last run of {workflow} has not ended")


def _facts_of(review: dict[str, Any]) -> ReviewFacts:
    facts: ReviewFacts = {"by": review["user"]["login"], "time": review.get("submitted_at") or ""}
    if reason := waive_reason(review["body"] or ""):
        facts["waive"] = reason
    return facts


def _authors(pull: dict[str, Any]) -> set[str]:
    """Copilot opens a pull request as a bot, and assigns it to the person who asked for it."""
    author = pull["user"] or {}
    is_copilots = author.get("type") == "Bot" and "copilot" in author["login"].lower()
    people = [author, *((pull.get("assignees") or ()) if is_copilots else ())]
    return {person["login"].lower() for person in people if person}


def waive_reason(text: str) -> str | None:
    """A line of the reviewer's own: not quoted, not code, not a comment, and not our example."""
    lines = re.findall(r"(?im)^ {0,3}(?:\*\*)?waive(?:\*\*)? *:(?:\*\*)?(.*)", _NOT_SAID.sub("", text[:100_000]))
    return next((tidy(line) for line in lines if re.search(r"\w", line) and line.strip() != "<why>"), None)
