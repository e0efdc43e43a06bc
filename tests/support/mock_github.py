"""GitHub's comment endpoints on loopback, after its OpenAPI description and its REST guides.

The diff that decides which lines take a comment is that of a real repository.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

BOT = {"login": "github-actions[bot]", "type": "Bot"}
PERSON = {"login": "maintainer", "type": "User"}
TOKENS = {"job-token": BOT, "read-only-token": BOT, "personal-token": PERSON}
FORBIDDEN = 403, {"message": "Resource not accessible by integration"}
LINE_FIELDS = {"body", "commit_id", "path", "line", "side"}
FILE_FIELDS = {"body", "commit_id", "path", "subject_type"}


def invalid(message):
    return 422, {"message": "Validation Failed", "errors": [{"code": "custom", "message": message}]}


class MockGitHub(HTTPServer):
    """It serves pull request 7 of team/shop, which is `refs/pull/7/head` in `host`."""

    def __init__(self, host):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host, self.url = host, f"http://127.0.0.1:{self.server_port}/api/v3"
        self.comments = {"issues": [], "pulls": []}
        self.requests, self.faults = [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def add(self, kind, user, **fields):
        comment = {"id": sum(map(len, self.comments.values())) + 1, "user": user, **fields}
        self.comments[kind].append(comment)
        return comment

    def answer(self, method, url, headers, body):
        """A status, JSON and perhaps headers. Each of `faults` answers one write instead."""
        self.requests.append((method, url))
        token = headers.get("Authorization", "").removeprefix("Bearer ")
        if not (user := TOKENS.get(token)):
            return 401, {"message": "Bad credentials"}
        if method != "GET" and (self.faults or token == "read-only-token"):
            return self.faults.pop(0) if self.faults else FORBIDDEN
        if len(body.get("body", "")) > 65_536:
            return invalid("Body is too long (maximum is 65536 characters)")
        parts = urlsplit(url)
        path = parts.path.removeprefix("/api/v3/").removeprefix("repos/team/shop/")
        match method, path.split("/"):
            case "GET", ["user"]:
                return FORBIDDEN if user is BOT else (200, user)
            case "GET", ["pulls", "7"]:
                return 200, {"head": {"sha": self.host.git("rev-parse", "refs/pull/7/head")}}
            case "GET", [kind, "7", "comments"]:
                return self._page(kind, parse_qs(parts.query))
            case "POST", ["issues", "7", "comments"]:
                return 201, self.add("issues", user, **body)
            case "POST", ["pulls", "7", "comments"]:
                return self._fault_in(body) or (201, self.add("pulls", user, **body))
            case "PATCH", ["issues", "comments", number]:
                (comment,) = (c for c in self.comments["issues"] if c["id"] == int(number))
                comment.update(body)
                return 200, comment
        return 404, {"message": "Not Found"}

    def _page(self, kind, query):
        size, page = min(int(query.get("per_page", [30])[0]), 100), int(query.get("page", [1])[0])
        link = f"{self.url}/repos/team/shop/{kind}/7/comments?per_page={size}&page={page + 1}"
        more = {"Link": f'<{link}>; rel="next"'} if len(self.comments[kind]) > size * page else {}
        return 200, self.comments[kind][size * (page - 1) : size * page], more

    def _fault_in(self, comment):
        if comment.keys() not in (LINE_FIELDS, FILE_FIELDS):
            return invalid("Invalid request")
        if comment["commit_id"] not in self.host.git("rev-list", "main..refs/pull/7/head").split():
            return invalid("commit_id is not part of the pull request")
        diff = self.host.git("diff", f"main...{comment['commit_id']}", "--", comment["path"])
        hunks = re.findall(r"(?m)^@@ \S+ \+(\d+),(\d+)", diff)
        lines = {n for start, size in hunks for n in range(int(start), int(start) + int(size))}
        if not diff or ("line" in comment and comment["line"] not in lines):
            return invalid("pull_request_review_thread.line must be part of the diff")
        return None


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(sent or "{}")
        status, reply, *headers = self.server.answer(self.command, self.path, self.headers, body)
        data = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = respond  # noqa: N815

    def log_message(self, *args):
        pass
