"""What every transcript format is read into, and how its last turn becomes a Run."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from sayso.runs.model import Run, Step, StepStatus

FEEDBACK_OPENING = "sayso:"
"""How sayso's hook begins what it tells an agent. Gemini CLI records that as the user's words."""


class Call(Struct, gc=False):
    """A step while it is being read: its result comes in later records."""

    at: str
    id: str
    tool: str
    input: Any
    aside: bool
    """Not made by the agent itself just then, so a message before it may still be final."""
    output: str = ""
    exit_code: int | None = None
    status: StepStatus | None = "running"

    def end(
        self, output: str, exit_code: int | None = None, status: StepStatus | None = None
    ) -> None:
        self.output, self.exit_code = output, exit_code
        self.status = status or (None if exit_code is None else "failed" if exit_code else "ok")


class _Words(Struct, gc=False):
    at: str
    text: str


class _Request(_Words):
    """The user's words, which start a turn."""


class _Interjection(_Words):
    """The user's words in the middle of a turn."""


class _Context(_Words):
    """Given to the agent, but no request: a system prompt, a skill, a summary."""


class _Reply(_Words):
    message_id: str = ""


class _SentBack(_Words):
    """A hook refused the reply. Its words are not kept: they quote the false claim."""


class Conversation:
    def __init__(self) -> None:
        self.id: str | None = None
        self.cwd: str | None = None
        self.tools: tuple[str, ...] = ()
        self.now = ""
        """The ISO time of the record being read. It places subagents' steps."""
        self.calls: dict[str, Call] = {}
        self._events: list[Call | _Words] = []

    def request(self, text: str) -> None:
        self._add(_Request, text)

    def interject(self, text: str) -> None:
        self._add(_Interjection, text)

    def context(self, text: str) -> None:
        self._add(_Context, text)

    def withdraw_command(self) -> None:
        """The last request, if it was a slash command, was answered by the host itself."""
        last = self._events[-1] if self._events else None
        if isinstance(last, _Request) and last.text.startswith("/"):
            self._events.pop()

    def send_back(self) -> None:
        self._events.append(_SentBack(self.now, ""))

    def reply(self, text: str, message_id: str = "") -> None:
        """Parts of one message, which share `message_id`, are joined."""
        if not (text := text.strip()):
            return
        last = self._events[-1] if self._events else None
        if message_id and isinstance(last, _Reply) and last.message_id == message_id:
            last.text += "" if last.text == text else "\n\n" + text
        else:
            self._events.append(_Reply(self.now, text, message_id))

    def call(self, call_id: str, tool: str, given: Any, *, aside: bool = False) -> Call:
        call = self.calls[call_id] = Call(self.now, call_id, tool or "unknown", given, aside)
        self._events.append(call)
        return call

    def answered_call(self, call_id: str, tool: str = "") -> Call:
        """The call that a result belongs to. A result whose call was cut off is evidence too."""
        return self.calls.get(call_id) or self.call(call_id, tool, None, aside=True)

    def drop(self, call: Call) -> None:
        """Forget a call whose content another step now holds."""
        call.tool = ""

    def adopt(self, helpers: Iterable["Conversation"]) -> None:
        """Take in subagents' steps, each at its time."""
        known = dict(self.calls)
        adopted = []
        for call in (call for helper in helpers for call in helper._calls()):
            # A forked subagent's file repeats its parent's history.
            if not call.id or call.id not in known or known[call.id].input != call.input:
                known[call.id], call.aside = call, True
                adopted.append(call)
        if adopted and self.now and all(call.at for call in adopted):
            import heapq

            adopted.sort(key=lambda call: call.at)
            self._events = list(heapq.merge(adopted, self._events, key=lambda event: event.at))
        elif adopted:
            end = self._last_final_reply() or len(self._events)
            self._events[end:end] = adopted

    @property
    def is_empty(self) -> bool:
        """The agent has neither said nor done anything."""
        return not any(isinstance(event, _Reply) or _acts(event) for event in self._events)

    @property
    def is_answered(self) -> bool:
        """The last turn has its final message."""
        end = self._last_final_reply()
        return end is not None and not any(
            isinstance(event, _Request | _SentBack) or _acts(event) for event in self._events[end:]
        )

    @property
    def asked_at(self) -> str:
        """When the last request was made, if the format tells."""
        return next((e.at for e in reversed(self._events) if isinstance(e, _Request)), "")

    def said_this_turn(self) -> list[str]:
        said: list[str] = []
        for event in self._events:
            if isinstance(event, _Request):
                said.clear()
            elif isinstance(event, _Reply):
                said.append(event.text)
        return said

    def run(self) -> Run | None:
        """The last turn that has a final message, with all that came before it."""
        end = self._last_final_reply()
        if end is None:
            return None
        goal: list[str] = []
        request: list[str] = []
        steps: list[Step] = []
        turn_start, output = 0, ""
        for event in self._events[: end + 1]:
            if isinstance(event, Call):
                if event.tool:
                    steps.append(
                        Step(event.tool, event.input, event.output, event.exit_code, event.status)
                    )
            elif isinstance(event, _Reply):
                output = event.text
            elif not isinstance(event, _SentBack):
                goal.append(event.text)
                # Two requests with nothing between them are one turn.
                if isinstance(event, _Request) and (output or len(steps) > turn_start):
                    request, turn_start, output = [], len(steps), ""
                if not isinstance(event, _Context):
                    request.append(event.text)
        return Run(
            id=self.id,
            goal="\n\n".join(goal),
            request="\n\n".join(request) or None,
            tools=self.tools or tuple(dict.fromkeys(step.tool for step in steps)),
            steps=tuple(steps),
            turn_start=turn_start,
            output=output,
            cwd=self.cwd,
        )

    def _add(self, kind: type[_Words], text: str) -> None:
        if text := text.strip():
            self._events.append(kind(self.now, text))

    def _calls(self) -> Iterable[Call]:
        return (event for event in self._events if isinstance(event, Call))

    def _last_final_reply(self) -> int | None:
        """Words that the agent follows with a tool call are only commentary."""
        working = False
        for index in reversed(range(len(self._events))):
            event = self._events[index]
            if isinstance(event, _Reply) and not working:
                return index
            working = _acts(event) or (working and not isinstance(event, _Request | _SentBack))
        return None


def _acts(event: Call | _Words) -> bool:
    return isinstance(event, Call) and not event.aside
