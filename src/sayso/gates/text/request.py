"""The latest request, as sentences."""

import re

from msgspec.structs import replace

from sayso.gates.text.markdown import Message
from sayso.gates.text.statements import Statement, statements_in

MAX_REQUEST = 4_000
"""Characters. A longer one is a plan or a specification, and is not read."""

_INLINE_MARKER = r"(?:^| )\(?[1-9a-e]\) "
_LIST_MARKERS = tuple("-*•123456789")


def read_request(request: str, *, is_one_message: bool) -> tuple[Statement, ...]:
    """Where several messages are run together, only the last paragraph is surely the latest."""
    text = request.replace("\r\n", "\n").replace("\xa0", " ").replace("\u202f", " ").strip()
    if not is_one_message:
        text = _last_paragraph(text)
    if len(text) > MAX_REQUEST:
        return ()
    if text.count(") ") > 1 and ("1) " in text or "a) " in text):
        text = re.sub(_INLINE_MARKER, "\n- ", text)
    return statements_in(text)


def without_pasted_plans(request: Message) -> Message:
    """What stands under a heading is a plan or a guide, where a ban holds for one part only."""
    own = (sentence for sentence in request.sentences if not sentence.heading)
    return replace(request, sentences=tuple(own))


def _last_paragraph(text: str) -> str:
    """With the one before it, if it is that one's list."""
    paragraphs = text.split("\n\n")
    start = len(paragraphs) - 1
    while start and paragraphs[start].startswith(_LIST_MARKERS):
        start -= 1
    return "\n\n".join(paragraphs[start:])
