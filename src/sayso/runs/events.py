"""What happens in a conversation, and how its events add up to a Run."""

import sys
from collections.abc import Sequence

from msgspec import Struct

from sayso.runs.calls import Call
from sayso.runs.model import Step


class Words(Struct, gc=False):
    at: str
    text: str


class Request(Words):
    """The user's words, which start a turn."""


class Interjection(Words):
    """The user's words in the middle of a turn."""


class Preamble(Words):
    """Given to the agent, but no request: a system prompt, a skill, a summary."""


class Reply(Words):
    message_id: str = ""
    session: str | None = None
    cwd: str | None = None
    model: str = ""


class SentBack(Words):
    """A hook refused the reply. Its words are not kept: they quote the false claim."""


Event = Call | Words


class History:
    """The parts of a Run. It reads each event once, so that a later turn adds only its own."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.goal = ""
        self.request: list[str] = []
        self.steps: list[Step] = []
        self.tools: dict[str, None] = {}
        self.turn_start = 0
        self.outdated_at = sys.maxsize
        """The first turn in which one of the calls read so far gets another result."""
        self._unread = iter(events)
        self._has_reply = False

    def read_to(self, reply: Reply, turn: int) -> None:
        """Take in the events up to `reply`, each call as it stood at the end of `turn`."""
        goal = [self.goal] if self.goal else []
        for event in self._unread:
            if isinstance(event, Call):
                self._add_call(event, turn)
            elif isinstance(event, Reply):
                self._has_reply = True
                if event is reply:
                    break
            elif not isinstance(event, SentBack):
                goal.append(event.text)
                self._add_words(event)
        self.goal = "\n\n".join(goal)

    def _add_call(self, call: Call, turn: int) -> None:
        if call.since > turn:
            self.outdated_at = min(self.outdated_at, call.next_change(turn))
        if step := call.step(turn):
            self.steps.append(step)
            self.tools[step.tool] = None

    def _add_words(self, words: Words) -> None:
        # Two requests with nothing between them are one turn.
        if isinstance(words, Request) and (self._has_reply or len(self.steps) > self.turn_start):
            self.request, self.turn_start, self._has_reply = [], len(self.steps), False
        if not isinstance(words, Preamble):
            self.request.append(words.text)


def answer(events: Sequence[Event], end: int) -> Reply | None:
    """The final message of the turn that ends before `end`, if it has one."""
    for index in reversed(range(end)):
        event = events[index]
        if isinstance(event, Reply):
            return event
        if isinstance(event, Request | SentBack) or acts(event):
            break
    return None


def last_final_reply(events: Sequence[Event]) -> Reply | None:
    """Words that the agent follows with a tool call are only commentary."""
    working = False
    for event in reversed(events):
        if isinstance(event, Reply) and not working:
            return event
        working = acts(event) or (working and not isinstance(event, Request | SentBack))
    return None


def acts(event: Event) -> bool:
    return isinstance(event, Call) and not event.aside
