"""Keeps one summary on a pull request, and puts each open finding on its line once.

A job whose commit has been replaced says nothing. Text from models and code makes no mention,
reference or link.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from sayso.change import Git
from sayso.change.moved_lines import line_in
from sayso.errors import SaysoError
from sayso.findings import Finding, Status
from sayso.hosts.github.api import Api, ApiError, ForbiddenError, RejectedError
from sayso.report.issues import present_line
from sayso.report.pull_request import SUMMARY_MARK, line_comment, not_yet_commented, summary_comment
from sayso.runs.decoding import Json, string, table
from sayso.verify.model import Report

_MAX_LINE_COMMENTS = 20
"""In one run. Each is a notification, and the summary has them all."""


class _User(Struct):
    login: str
    type: str = "User"


class _Comment(Struct):
    id: int
    body: str = ""
    user: _User | None = None


class _Commit(Struct):
    sha: str


class _Pull(Struct):
    head: _Commit


def publish(
    env: Mapping[str, str], pull: Json, token: str, summary: str, report: Report | None
) -> str | None:
    """Comment on `pull`, the event's pull request, or say why that could not be done."""
    url, repository = env.get("GITHUB_API_URL"), env.get("GITHUB_REPOSITORY")
    number, head = pull.get("number"), string(table(pull.get("head")).get("sha"))
    if not (url and repository and isinstance(number, int)):
        return "the job does not name GitHub's API, the repository and the pull request"
    try:
        with contextlib.closing(Api(url, token)) as api:
            PullRequest(api, repository, number, head).update(summary, report)
    except ForbiddenError as error:
        return (
            f"{error}. The token needs `pull-requests: write`, which a fork's pull request does "
            "not get; the job summary has the report."
        )
    except SaysoError as error:
        return str(error)
    return None


class PullRequest:
    """Pull request `number`, as it was when `head` was its last commit."""

    def __init__(self, api: Api, repository: str, number: int, head: str) -> None:
        self._api, self._number, self._head = api, number, head
        self._repository = f"repos/{repository}"
        self._pull = f"{self._repository}/pulls/{number}"
        self._is_own = _authorship(api)

    def update(self, summary: str, report: Report | None) -> None:
        if self._api.get(self._pull, _Pull).head.sha != self._head:
            raise ApiError("the pull request has newer commits, whose own job comments")
        has_open = bool(report and any(each.status is Status.OPEN for each in report.findings))
        self._keep_summary(summary_comment(summary, self._number, has_open=has_open))
        if report and has_open:
            self._comment_on_lines(report, Git.discover())

    def _keep_summary(self, body: str) -> None:
        path = f"{self._repository}/issues/{self._number}/comments"
        earlier = next((c for c in self._own(path) if c.body.startswith(SUMMARY_MARK)), None)
        if earlier is None:
            self._api.write("POST", path, {"body": body})
        elif earlier.body != body:
            path = f"{self._repository}/issues/comments/{earlier.id}"
            self._api.write("PATCH", path, {"body": body})

    def _comment_on_lines(self, report: Report, git: Git) -> None:
        path = f"{self._pull}/comments"
        new = not_yet_commented(report, [comment.body for comment in self._own(path)])
        for finding in new[:_MAX_LINE_COMMENTS]:
            comment = {"body": line_comment(finding, self._number), "commit_id": self._head}
            for place in self._places(finding, report, git):
                try:
                    self._api.write("POST", path, {**comment, "path": finding.path or "", **place})
                except RejectedError:  # GitHub takes only the lines and files of its own diff
                    continue
                break

    def _places(self, finding: Finding, report: Report, git: Git) -> Iterator[dict[str, str | int]]:
        """The line, then the file. A trial merge numbers its lines otherwise than the head does."""
        verified = present_line(finding, report.excerpts.get(finding.key, ()))
        if line := verified and line_in(git, finding.path or "", verified, report.tree, self._head):
            yield {"line": line, "side": "RIGHT"}
        yield {"subject_type": "file"}

    def _own(self, path: str) -> list[_Comment]:
        """Anybody can write a mark into a comment, to have a finding left out."""
        comments = self._api.get_all(path, list[_Comment])
        return [comment for comment in comments if comment.user and self._is_own(comment.user)]


def _authorship(api: Api) -> Callable[[_User], bool]:
    try:
        login = api.get("user", _User).login
    except ForbiddenError:  # a job's own token, like any app's, may not ask whose it is
        return lambda user: user.type == "Bot"
    return lambda user: user.login == login
