"""What every transcript format is read into, and how its turns become Runs.

A rewound branch keeps its turn numbers, except in Gemini CLI. In Gemini CLI and OpenCode, only
sayso's own hook feedback can be told from the user's words. A background command runs until the
transcript shows its end.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

from msgspec import Struct

from sayso.runs.calls import Call, Clock
from sayso.runs.events import (
    Event,
    History,
    Interjection,
    Preamble,
    Reply,
    Request,
    SentBack,
    Words,
    acts,
    answer,
    last_final_reply,
)
from sayso.runs.model import Run

FEEDBACK_OPENING = "sayso:"
"""How sayso's hook begins what it tells an agent. Gemini CLI records that as the user's words."""


class Mark(Struct, frozen=True, gc=False):
    """A point in a conversation. Its list of events is shared, and has since only grown."""

    events: list[Event]
    length: int
    turn: int
    abandoned: tuple[tuple[str, str], ...]
    """From when to when each branch ran that a rewind has left."""
    partial_history: bool


class Turn(Struct, frozen=True):
    run: Run
    reply: Reply
    is_inherited: bool


class Conversation:
    def __init__(self, within: "Conversation | None" = None) -> None:
        """`within` is the conversation among whose records these subagents' records stand."""
        self.id: str | None = None
        self.cwd: str | None = None
        self.tools: tuple[str, ...] = ()
        self.partial_history = False
        self.model = ""
        self.now = ""
        """The ISO time of the record being read. It places subagents' steps."""
        self.calls: dict[str, Call] = {}
        self._events: list[Event] = []
        self._clock: Clock = within._clock if within else Clock()
        self._counts_turns = within is None
        self._inherited: set[int] = set()
        self._turn_ends: list[Mark] = []
        self._abandoned: tuple[tuple[str, str], ...] = ()
        self._adopted: list[Call] = []
        self._is_timed = True
        """The adopted calls can be placed by their times."""

    def request(self, text: str) -> None:
        if text.strip():
            self._end_turn()
        self._add(Request, text)

    def mark(self) -> Mark:
        events = self._events
        return Mark(events, len(events), self._clock.turn, self._abandoned, self.partial_history)

    def is_past(self, mark: Mark) -> bool:
        """Another turn has begun since `mark`."""
        return mark.turn < self._clock.turn

    def rewind(self, mark: Mark) -> None:
        """Go on from `mark`. What came after it stays a turn of its own, and is no evidence."""
        self._end_turn()
        left = (event.at for event in mark.events[mark.length : mark.length + 1])
        self._abandoned = (*mark.abandoned, (next(left, self.now), self.now))
        self._events = mark.events[: mark.length]

    def note_fork(self) -> None:
        """All that was said so far stands in the file of another session."""
        self._inherited = {id(event) for event in self._events if isinstance(event, Reply)}

    def interject(self, text: str) -> None:
        self._add(Interjection, text)

    def context(self, text: str) -> None:
        self._add(Preamble, text)

    def withdraw_command(self) -> None:
        """The last request, if it was a slash command, was answered by the host itself."""
        last = self._events[-1] if self._events else None
        if isinstance(last, Request) and last.text.startswith("/"):
            self._events.pop()

    def send_back(self) -> None:
        self._events.append(SentBack(self.now, ""))

    def reply(self, text: str, message_id: str = "") -> None:
        """Parts of one message, which share `message_id`, are joined."""
        if not (text := text.strip()):
            return
        last = self._events[-1] if self._events else None
        if message_id and isinstance(last, Reply) and last.message_id == message_id:
            last.text += "" if last.text == text else "\n\n" + text
        else:
            self._events.append(Reply(self.now, text, message_id, self.id, self.cwd, self.model))

    def call(self, call_id: str, tool: str, given: Any, *, aside: bool = False) -> Call:
        clock = self._clock
        call = Call(self.now, call_id, tool or "unknown", given, aside, clock, since=clock.turn)
        self.calls[call_id] = call
        self._events.append(call)
        return call

    def answered_call(self, call_id: str, tool: str = "") -> Call:
        """The call that a result belongs to. A result whose call was cut off is evidence too."""
        return self.calls.get(call_id) or self.call(call_id, tool, None, aside=True)

    def drop(self, call: Call) -> None:
        """Forget a call whose content another step now holds."""
        call.tool = ""

    def adopt(self, helpers: Iterable["Conversation"]) -> None:
        """Take in subagents' steps, each at its time. Call it once, when all else is read."""
        known = dict(self.calls)
        for call in (call for helper in helpers for call in helper._calls()):
            # A forked subagent's file repeats its parent's history.
            if not call.id or call.id not in known or known[call.id].input != call.input:
                known[call.id], call.aside = call, True
                if call.clock is not self._clock:
                    call.since, call.earlier = 0, ()
                self._adopted.append(call)
        self._is_timed = all(self.now and call.at for call in self._adopted)

    @property
    def is_empty(self) -> bool:
        """The agent has neither said nor done anything."""
        return not any(isinstance(event, Reply) or acts(event) for event in self._events)

    @property
    def is_answered(self) -> bool:
        """The last turn has its final message."""
        return answer(self._events, len(self._events)) is not None

    @property
    def asked_at(self) -> str:
        """When the last request was made, if the format tells."""
        return next((e.at for e in reversed(self._events) if isinstance(e, Request)), "")

    def said_this_turn(self) -> list[str]:
        said: list[str] = []
        for event in self._events:
            if isinstance(event, Request):
                said.clear()
            elif isinstance(event, Reply):
                said.append(event.text)
        return said

    def run(self) -> Run | None:
        """The last turn that has a final message, with all that came before it."""
        reply = last_final_reply(self._events)
        if reply is None:
            return None
        mark = self.mark()
        return self._run(History(self._with_adopted(mark, reply)), reply, mark)

    def turns(self) -> Iterator[Turn]:
        """Each turn that has a final message, as `run` gave it before the next request."""
        seen: set[int] = set()
        history, branch = History(()), None
        for mark in (*self._turn_ends, self.mark()):
            reply = answer(mark.events, mark.length)
            if reply is None or id(reply) in seen:
                continue
            seen.add(id(reply))
            if mark.events is not branch or mark.turn >= history.outdated_at or not self._is_timed:
                history, branch = History(self._with_adopted(mark, reply)), mark.events
            run = self._run(history, reply, mark)
            yield Turn(run, reply, id(reply) in self._inherited)

    def _run(self, history: History, reply: Reply, mark: Mark) -> Run:
        history.read_to(reply, mark.turn)
        return Run(
            id=reply.session or self.id,
            goal=history.goal,
            request="\n\n".join(history.request) or None,
            tools=self.tools or tuple(history.tools),
            steps=tuple(history.steps),
            turn_start=history.turn_start,
            output=reply.text,
            cwd=reply.cwd or self.cwd,
            partial_history=mark.partial_history,
        )

    def _end_turn(self) -> None:
        if self._counts_turns:
            self._turn_ends.append(self.mark())
            self._clock.turn += 1

    def _with_adopted(self, mark: Mark, reply: Reply) -> list[Event]:
        """The events of the branch. Subagents' steps that have no time come just before `reply`."""
        adopted = [
            call
            for call in self._adopted
            if not any(start <= call.at < end for start, end in mark.abandoned)
        ]
        if not adopted:
            return mark.events
        if not self._is_timed:
            return [*takewhile(lambda event: event is not reply, mark.events), *adopted, reply]
        import heapq

        adopted.sort(key=lambda call: call.at)
        return list(heapq.merge(adopted, mark.events, key=lambda event: event.at))

    def _add(self, kind: type[Words], text: str) -> None:
        if text := text.strip():
            self._events.append(kind(self.now, text))

    def _calls(self) -> Iterable[Call]:
        return (event for event in self._events if isinstance(event, Call))
