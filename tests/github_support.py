"""A GitHub on loopback. Where .ci/run has fetched GitHub's OpenAPI description, all traffic is held to it."""

import json
import re
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jsonschema
from support import ROOT

DESCRIPTION = ROOT / ".tools/openapi/api.github.com.json"
TOKEN, REPOSITORY = "ghs_s3cretT0ken", "owner/shop"
_WHEN = "2026-01-01T10:00:00Z"


@cache
def _description():
    def tightened(node):
        """We send only the fields that matter, so none is required, and none may be made up."""
        if isinstance(node.get("required"), list):
            del node["required"]
        if node.get("type") == "object" and isinstance(node.get("properties"), dict):
            node["additionalProperties"] = False
        return {"anyOf": [node, {"type": "null"}]} if node.get("nullable") is True else node

    return json.loads(DESCRIPTION.read_bytes(), object_hook=tightened) if DESCRIPTION.exists() else None


def _hold_to_description(method, path, query, body, status, answer):
    if (described := _description()) is None:
        return

    def validate(value, holder):
        schema = holder["content"]["application/json"]["schema"]
        jsonschema.Draft4Validator({**schema, "components": described["components"]}).validate(value)

    templates = [one for one in described["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", one), path)]
    operation = described["paths"][min(templates, key=lambda one: one.count("{"))][method.lower()]
    shared = described["components"]["parameters"]
    known = {
        shared[one["$ref"].split("/")[-1]]["name"] if "$ref" in one else one["name"] for one in operation["parameters"]
    }
    assert query.keys() <= known, query
    if body is not None:
        validate(body, operation["requestBody"])
    validate(answer, operation["responses"][str(status)])


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") or login == "Copilot" else "User"}


class GitHub:
    def __init__(self):
        self.url, self.pulls, self.reviews, self.comments, self.brought = "", {}, {}, [], {}
        self.permissions, self.reruns, self.asked, self.faults = {"lead": "write", "owner": "admin"}, [], [], []
        self.trouble = {}  # a pattern of requests: a status, "hang" or "junk"
        self.runs, self.page_size, self.closing = [], 100, threading.Event()

    def open(self, base, head, author="colleague", fork=False, number=1, target="main"):
        ends = {"base": (base, target, REPOSITORY), "head": (head, "work", f"{author}/shop" if fork else REPOSITORY)}
        self.pulls[number] = {
            **{end: {"sha": sha, "ref": ref, "repo": {"full_name": name}} for end, (sha, ref, name) in ends.items()},
            "number": number,
            "title": "Raise the fee",
            "html_url": f"https://example.com/pull/{number}",
            "user": user(author),
            "merged_at": None,
            "assignees": [],
        }
        return self.pulls[number]

    def review(self, login, state="APPROVED", body="", commit=None, number=1):
        commit = commit or self.pulls[number]["head"]["sha"]
        review = {"user": user(login), "state": state, "body": body, "commit_id": commit, "submitted_at": _WHEN}
        self.reviews.setdefault(number, []).append(review)

    def merge(self, commits, number=1):
        self.pulls[number]["merged_at"] = _WHEN
        self.brought |= dict.fromkeys(commits, number)

    def environment(self, folder, event, **payload):
        """What a step has in a run of this event."""
        (folder / "event.json").write_text(json.dumps({"repository": {"default_branch": "main"}, **payload}))
        told = {
            "API_URL": self.url,
            "REPOSITORY": REPOSITORY,
            "EVENT_NAME": event,
            "EVENT_PATH": f"{folder}/event.json",
        }
        told |= {"ACTIONS": "true", "OUTPUT": f"{folder}/output", "STEP_SUMMARY": f"{folder}/summary"}
        told |= {"REF": "refs/heads/main"} if event == "push" else {}
        return {f"GITHUB_{name}": value for name, value in told.items()} | {
            "BENCIUM_TOKEN": TOKEN,
            "no_proxy": "127.0.0.1",
        }

    def answer(self, method, words, query, body):
        match method, *words:
            case "GET", "pulls", number:
                return 200, self.pulls[int(number)]
            case "GET", "pulls", number, "reviews":
                return 200, self.reviews.get(int(number), [])
            case "GET", "collaborators", login, "permission":
                return 200, {"permission": self.permissions.get(login, "read")}
            case "GET", "commits", commit, "pulls":
                return 200, [self.pulls[self.brought[commit]]] if commit in self.brought else []
            case "GET", "actions", "workflows", "bencium-audit.yml", "runs":
                return 200, {"workflow_runs": [run for run in self.runs if run["head_sha"] == query["head_sha"]]}
            case "POST", "actions", "runs", run, "rerun":
                self.reruns.append(int(run))
                return 201, {}
        return self._of_comments(method, words, body)

    def _of_comments(self, method, words, body):
        match method, *words:
            case "GET", "issues", _, "comments":
                return 200, self.comments
            case "POST", "issues", _, "comments":
                self.comments.append({"id": len(self.comments), "user": user("github-actions[bot]"), **body})
                return 201, self.comments[-1]
            case "PATCH", "issues", "comments", number:
                self.comments[int(number)] |= body
                return 200, self.comments[int(number)]
        raise AssertionError(f"{method} {words} is not served")


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        github, asked = self.server.github, f"{self.command} {self.path}"
        github.asked.append(asked)
        trouble = next((what for pattern, what in github.trouble.items() if re.search(pattern, asked)), None)
        if trouble == "hang":
            github.closing.wait(30)
        elif trouble or self.headers["Authorization"] != f"Bearer {TOKEN}":
            self.send(*((200, "<html>") if trouble == "junk" else (trouble or 401, json.dumps({"message": TOKEN}))))
        else:
            try:
                self.send(*self.respond(github))
            except Exception as fault:
                github.faults.append(fault)

    def respond(self, github):
        assert self.headers["X-GitHub-Api-Version"] == "2022-11-28"
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        query, body, links = dict(parse_qsl(url.query)), json.loads(sent or "null"), {}
        status, answer = github.answer(self.command, url.path.split(f"/repos/{REPOSITORY}/")[1].split("/"), query, body)
        if isinstance(answer, list):
            page, size = int(query.get("page", 1)), min(github.page_size, int(query.get("per_page", 30)))
            if answer[page * size :]:
                links["Link"] = f'<{github.url}{url.path}?per_page={size}&page={page + 1}>; rel="next", <x>; rel="last"'
            answer = answer[(page - 1) * size : page * size]
        _hold_to_description(self.command, url.path, query, body, status, answer)
        return status, json.dumps(answer), links

    def send(self, status, text, headers=None):
        self.send_response(status)
        for header in (headers or {}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PATCH = serve

    def log_message(self, *_):
        pass


@contextmanager
def serving_github():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.github = github = GitHub()
        github.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        _description()
        yield github
        github.closing.set()
        server.shutdown()
    assert github.faults == []
