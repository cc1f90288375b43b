"""GitHub's REST API, for one repository. Whatever goes wrong is NoAnswer, in words that never hold the token."""

import json
import re
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from bencium_gates import __version__
from bencium_gates.hosts.forge import NoAnswer

_SECONDS, _MOST_PAGES, _MOST_BYTES = 10, 30, 20_000_000
_HEADERS = {
    "Accept": "application/vnd.github+json",
    "Content-Type": "application/json",
    "User-Agent": f"bencium-gates/{__version__}",
    "X-GitHub-Api-Version": "2022-11-28",
}


class Api:
    def __init__(self, url: str, repository: str, token: str) -> None:
        self._server, self._token = url.rstrip("/") + "/", token
        self._root = f"{self._server}repos/{repository}/"

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self._request(method, self._root + path, body)[0]

    def each(self, path: str) -> Iterator[Any]:
        """The items of every page."""
        url = f"{self._root}{path}?per_page=100"
        for _ in range(_MOST_PAGES):
            items, links = self._request("GET", url, None)
            yield from items
            following = re.search(r'<([^>]*)>\s*;\s*rel="next"', links)
            if following is None:
                return
            if not (url := following[1]).startswith(self._server):
                raise NoAnswer(f"the next page of {path} is on another host")
        raise NoAnswer(f"{path} has more than {_MOST_PAGES} pages")

    def _request(self, method: str, url: str, body: object) -> tuple[Any, str]:
        asked = f"{method} {url.removeprefix(self._root).partition('?')[0]}"
        try:
            request = Request(url, None if body is None else json.dumps(body).encode(), _HEADERS, method=method)
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
            with urlopen(request, timeout=_SECONDS) as response:
                return json.loads(response.read(_MOST_BYTES) or "null"), response.headers.get("Link", "")
        except HTTPError as error:
            raise NoAnswer(f"GitHub answered {asked} with {error.code}") from None
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            raise NoAnswer(
                f"GitHub did not answer {asked}: {getattr(cause, 'strerror', None) or type(cause).__name__}"
            ) from None
        except ValueError:  # its own words may quote the token
            raise NoAnswer(f"{asked} failed: the token, the address or GitHub's answer is malformed") from None
