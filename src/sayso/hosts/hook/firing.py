"""One firing of the hook, from the payload to the reply."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` adds only enums, slowly
import contextlib
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from types import FrameType

from msgspec import structs

from sayso.errors import IncompleteError, InputError, SaysoError
from sayso.hosts.hook.call import (
    Options,
    Stop,
    event_of,
    parse_options,
    parse_payload,
    parse_stop,
)
from sayso.hosts.hook.decision import Decision, could_not_check
from sayso.hosts.hook.replies import encode_reply
from sayso.hosts.hook.watching import folder_of
from sayso.hosts.registry import CLAUDE, HOSTS, sender
from sayso.runs.source import read_stream
from sayso.scan import prepared
from sayso.store.hook_activity import first_to_claim, record_firing
from sayso.xdg import cache_home

TIME_LIMIT_SECONDS = 25
"""Hosts end a slow hook without telling anyone, so it ends itself first."""


class _OutOfTime(BaseException):
    """Not an `Exception`, so that nothing on its way mistakes it for its own failure."""


def answer(arguments: Sequence[str]) -> bytes:
    """The reply; empty if there is nothing to say."""
    host, name, event, folder, claims = CLAUDE, "", "", ".", 0
    stop: Stop | None = None
    try:
        with _time_limit():
            options = parse_options(arguments)
            host, name = HOSTS[options.host], options.host
            data = _read_payload()
            payload = parse_payload(data)
            host = sender(payload, host)
            name, folder = host.name, os.path.abspath(options.folder or folder_of(payload))
            if (event := event_of(payload)) in host.logged_events:
                from sayso.hosts.hook.cursor import log_event

                log_event(payload)
                return encode_reply(host, event=event)
            stop = structs.replace(parse_stop(payload, host), cwd=folder)
            if not stop.ends_turn or _is_answered_elsewhere(options, stop, data):
                return b""
            decision, folder, claims = _judge(options, stop)
    except _OutOfTime:
        decision = could_not_check(f"it took more than {TIME_LIMIT_SECONDS} seconds")
    except (SaysoError, OSError) as error:
        decision = could_not_check(str(error))
    except Exception as error:
        decision = could_not_check(f"internal error: {error!r}")
    # The reply matters more than the record, and a streak that cannot be saved is reported.
    with contextlib.suppress(OSError, ValueError):
        problem = decision.to_person if decision.outcome == "error" else ""
        record_firing(folder, name, decision.outcome, claims, problem)
        decision = _kept(folder, name, stop, decision)
    return encode_reply(host, decision.to_agent, decision.to_person, event)


def _kept(folder: str, host: str, stop: Stop | None, decision: Decision) -> Decision:
    """`decision`, with the id of its record if it objects to something."""
    result = decision.result
    has_spoken = decision.to_agent or decision.to_person
    if not has_spoken and not (result and (result.checked or result.receipt)):
        return decision  # it is only counted, or its like would crowd out the others
    from sayso.hosts.hook.keeping import as_firing
    from sayso.store.firings import keep_firing

    firing = as_firing(host, stop, decision)
    keep_firing(folder, firing)
    if decision.outcome in ("passed", "error") or not decision.to_person:
        return decision
    in_full = f"{decision.to_person}\nIn full: sayso show {firing.id}"
    return structs.replace(decision, to_person=in_full)


def _read_payload() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("`sayso hook` is for an agent to call; at a terminal, use `sayso check`")
    return read_stream(sys.stdin.buffer)


def _is_answered_elsewhere(options: Options, stop: Stop, payload: bytes) -> bool:
    """A host that runs several of sayso's entries for one stop hears from only one of them."""
    host = stop.host
    if host.unsupported:  # the person is told once a session
        return not first_to_claim(f"{host.name} {stop.session}", str(os.getpid()))
    if host.logged_events:  # a log shows that the host's own entries are installed
        from sayso.hosts.hook.cursor import has_log

        return options.host != host.name and has_log(stop.session)
    if host.answers_a_stop_once:
        entry = f"{options.host} {os.environ.get('COPILOT_HOOK_DIR', '')}"
        return not first_to_claim(f"{stop.session} {zlib.crc32(payload):x}", entry)
    return False


def _judge(options: Options, stop: Stop) -> tuple[Decision, str, int]:
    if stop.host.unsupported:
        raise IncompleteError(stop.host.unsupported)
    from sayso.hosts.hook.settings_probe import SettingsProbe
    from sayso.hosts.hook.work_tree import WorkTree

    prepared.keep_in(os.path.join(cache_home(), "tables"))
    probe = SettingsProbe(stop.cwd, stop.session)
    seen = WorkTree(probe.root or stop.cwd, stop.conversation)
    from sayso.hosts.hook.stop import judge  # only a stop pays for the gates; git works meanwhile

    if not stop.host.logged_events:
        return judge(options, stop, probe, seen)
    from sayso.hosts.hook.cursor import with_log

    with with_log(stop) as logged:
        return judge(options, logged, probe, seen)


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    def stop(number: int, frame: FrameType | None) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(TIME_LIMIT_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
