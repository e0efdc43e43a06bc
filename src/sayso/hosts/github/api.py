"""As much of GitHub's REST API as comments need: paging, pacing and rate limits."""

import time
from collections.abc import Callable, Mapping
from typing import TypeVar

import httpx2 as httpx
import msgspec

from sayso.errors import SaysoError
from sayso.text import one_line

_TIMEOUT_SECONDS = 30
_SECONDS_BETWEEN_WRITES = 1.0
_SECONDS_IF_UNTOLD = 60.0
_PATIENCE_SECONDS = 180.0
"""For all rate limits of one job together."""
_MAX_PAGES = 100
_Record = TypeVar("_Record")


class ApiError(SaysoError):
    """GitHub could not be reached, or refused."""


class ForbiddenError(ApiError):
    """The token may not."""


class RejectedError(ApiError):
    """The request was understood, and its content refused."""


class _Fault(msgspec.Struct):
    message: str = ""


class Api:
    def __init__(self, url: str, token: str, sleep: Callable[[float], None] = time.sleep) -> None:
        if not (token.isascii() and token.isprintable()):
            raise ApiError("the token holds characters that no token has")
        headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "X-GitHub-Api-Version": "2022-11-28",
            "User-Agent": "sayso",
        }
        self._client = httpx.Client(
            base_url=url, headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True
        )
        self._sleep, self._patience, self._has_written = sleep, _PATIENCE_SECONDS, False

    def close(self) -> None:
        self._client.close()

    def get(self, path: str, kind: type[_Record]) -> _Record:
        return _decoded(self._send("GET", path), kind)

    def get_all(self, path: str, kind: type[list[_Record]]) -> list[_Record]:
        """Every page or an error: a comment on a page that went unread would be made again."""
        records: list[_Record] = []
        url = f"{path}?per_page=100"
        for _ in range(_MAX_PAGES):
            response = self._send("GET", url)
            records += _decoded(response, kind)
            if not (url := response.links.get("next", {}).get("url", "")):
                return records
            if not url.startswith(str(self._client.base_url)):
                raise ApiError("the next page is on another server, which gets no token")
        raise ApiError(f"{path} has more than {_MAX_PAGES} pages")

    def write(self, method: str, path: str, fields: Mapping[str, str | int]) -> None:
        if self._has_written:
            self._sleep(_SECONDS_BETWEEN_WRITES)
        self._has_written = True
        self._send(method, path, fields)

    def _send(self, method: str, url: str, body: object = None) -> httpx.Response:
        """Only a rate limit is tried again. After any other failure, a write may have landed."""
        while True:
            try:
                response = self._client.request(method, url, json=body)
            except httpx.HTTPError as error:
                raise ApiError(f"cannot reach GitHub: {one_line(str(error))}") from error
            if response.is_success:
                return response
            if (wait := _rate_limit_wait(response)) is None:
                raise _refusal(response)
            if wait > self._patience:
                raise ApiError(f"GitHub's rate limit holds for {wait:,.0f} s more")
            self._patience -= wait
            self._sleep(wait)


def _rate_limit_wait(response: httpx.Response) -> float | None:
    """The seconds that GitHub asks for; None if this is no rate limit."""
    if response.status_code not in (403, 429):
        return None
    headers = response.headers
    if (after := headers.get("retry-after", "")).isdecimal():
        return max(float(after), 1)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time.time(), 0) + 1
    is_limited = response.status_code == 429 or "rate limit" in _message(response).lower()
    return _SECONDS_IF_UNTOLD if is_limited else None


def _refusal(response: httpx.Response) -> ApiError:
    # To a token that may not see a repository, GitHub says that there is none.
    kinds = {**dict.fromkeys((401, 403, 404), ForbiddenError), 422: RejectedError}
    kind = kinds.get(response.status_code, ApiError)
    return kind(f"GitHub answered {response.status_code} ({_message(response)})")


def _message(response: httpx.Response) -> str:
    try:
        return one_line(_decoded(response, _Fault).message)
    except ApiError:
        return response.reason_phrase


def _decoded(response: httpx.Response, kind: type[_Record]) -> _Record:
    try:
        return msgspec.json.decode(response.content, type=kind)
    except msgspec.DecodeError as error:
        raise ApiError(f"GitHub's answer is not as its API describes: {error}") from error
