"""The ways to reach a model. Each `via` is the module of that name in this package.

Tokens are counted, except that a `command` lens's are estimated. The cost is known for `claude`,
which reports it, and at list price for `api` without `base_url`. `codex` has no limit on requests.
Gemini CLI does not tell when a reply hit its length limit, so only broken-off text shows that.
"""

import importlib
from typing import cast

from msgspec.structs import replace

from sayso.config.agent_files import NO_AGENT_FILES, AgentFiles
from sayso.config.lens import Lens
from sayso.lenses.causes import short_cause
from sayso.lenses.model import (
    UNKNOWN_PAYER,
    Account,
    LensError,
    Reply,
    Request,
    Route,
    Thread,
    Usage,
)

__all__ = [
    "LensError",
    "Reply",
    "Request",
    "Thread",
    "Usage",
    "account",
    "ask",
    "missing",
    "setup",
]


def ask(lens: Lens, request: Request) -> Reply:
    """One whole answer, or a `LensError` with a short, masked cause and the usage so far."""
    if reason := missing(lens):
        raise LensError(reason)
    try:
        reply = _route(lens).ask(lens, request)
    except LensError as error:
        raise LensError(short_cause(str(error), lens), error.usage) from None
    if not reply.usage.tokens:
        reply = replace(reply, usage=reply.usage + Usage.estimate(request.prompt, reply.text))
    if request.thread and reply.thread != request.thread.id:
        raise LensError(f"{lens.via} did not continue the thread, but began another", reply.usage)
    if request.task != "fix" and not reply.text.strip():
        raise LensError("the reply was empty", reply.usage)
    return reply


def missing(lens: Lens) -> str | None:
    """Why `lens` cannot be tried on this machine, if it cannot. Starts no program."""
    reason = _route(lens).missing(lens)
    return reason and short_cause(reason, lens)


def account(lens: Lens, project: AgentFiles = NO_AGENT_FILES) -> Account:
    """The login or key that a call would be billed to. Starts no program."""
    try:
        return _route(lens).account(lens, project)
    except LensError as error:
        return Account(UNKNOWN_PAYER, short_cause(str(error), lens), ready=False)


def setup(lens: Lens) -> str:
    """How a person gets `lens` to work."""
    return _route(lens).SETUP


def _route(lens: Lens) -> Route:
    return cast(Route, importlib.import_module(f"{__name__}.{lens.via}"))
