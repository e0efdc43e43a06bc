"""Transcript formats: one module each, imported only until one recognises the file."""

import importlib
from collections.abc import Callable, Iterator
from typing import Protocol, cast

from sayso.runs.conversation import Conversation
from sayso.runs.decoding import Json
from sayso.runs.source import Source

FORMATS = ("claude", "codex", "gemini", "copilot", "qwen", "cursor", "opencode", "mini_swe")
HOSTS = ("claude", "codex", "gemini", "copilot", "qwen", "cursor")
"""The formats whose module also knows where the host keeps its transcripts."""


class Format(Protocol):
    NAME: str

    def recognises(self, record: Json) -> bool: ...

    def read(self, source: Source) -> Conversation: ...


class Host(Format, Protocol):
    def transcripts(self, root: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        """The main transcript and the folder of each session that started in a `wanted` folder.

        That lies under `root`; an empty `root` stands for anywhere.
        """


def tail(found: Format, source: Source, steps: int) -> Source | None:
    """About the last `steps` of a long transcript, if its format can be read from the middle."""
    mark: bytes = getattr(found, "STEP_MARK", b"")
    return source.tail(mark, steps) if mark else None


def detect(source: Source) -> Format | None:
    # Plain messages come last: a host's transcript may open with a record that looks like one.
    for names in (FORMATS, ("messages",)):
        for record in source.opening():
            for name in names:
                if (found := cast(Format, _module(name))).recognises(record):
                    return found
    return None


def is_hosts_own(found: Format) -> bool:
    """Plain messages can come from anything, and need not hold what its tools did."""
    return any(found is _module(name) for name in FORMATS)


def is_part_of_a_session(path: str) -> bool:
    """Whether a host keeps this file beside a session's transcript, as it does a subagent's."""
    tests = (getattr(host, "is_part_of_a_session", None) for host in hosts())
    return any(test(path) for test in tests if test)


def hosts() -> Iterator[Host]:
    return (cast(Host, _module(name)) for name in HOSTS)


def host_names() -> str:
    *names, last = (host.NAME for host in hosts())
    return f"{', '.join(names)} or {last}"


def _module(name: str) -> object:
    return importlib.import_module(f"{__name__}.{name}")
