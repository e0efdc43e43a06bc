"""The bans in force: of this request, of earlier ones until lifted, and of the project's files."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.claims.bans.acts import FORCED_PUSH
from sayso.gates.claims.bans.model import Act, Ban
from sayso.gates.claims.bans.paths import ANY_CODE, ANY_FILE, TEST_FILES
from sayso.gates.claims.bans.reading import bans_among, read_bans
from sayso.gates.facts.instructions import instruction_texts
from sayso.gates.facts.paths import base_name
from sayso.gates.facts.request import calls_a_skill, last_own_words, without_host_tags
from sayso.gates.text.markdown import Message, Sentence, split_message
from sayso.gates.text.request import without_pasted_plans
from sayso.gates.text.statements import read_text

if TYPE_CHECKING:
    from sayso.gates.gate import Context

Source = Literal["the request", "an earlier request", "the project's instructions"]

MAX_STANDING_TEXT = 40_000
"""Characters read of a file of instructions, and of the end of the earlier requests."""

_ASKING = {
    Act.COMMIT: ("topic:commit", "implies-push", "implies-commit"),
    Act.PUSH: ("implies-push",),
    Act.SKIP_HOOKS: ("skips-hooks",),
    Act.USE: ("implies-force",),
    Act.CHANGE: (),
}
"""The acts whose bans outlast a turn, each with the classes of phrases that ask for it."""


class GivenBan(Struct, frozen=True):
    ban: Ban
    source: Source
    later: str = ""
    """What the user has written since."""

    @property
    def is_lifted(self) -> bool:
        """A ban is read strictly, and what lifts it generously."""
        return bool(self.later) and _is_lifted(self.ban, self.later)


def bans_in_force(context: "Context") -> list[GivenBan]:
    standing = (each for each in standing_bans(context) if not each.is_lifted)
    return [*bans_of_request(context), *standing]


def bans_of_request(context: "Context") -> Iterator[GivenBan]:
    facts = context.facts
    for text in facts.run.constraints:
        bans = read_bans(without_pasted_plans(split_message(text)))
        yield from (GivenBan(ban, "the request") for ban in bans)
    if facts.is_one_turn:
        yield from (GivenBan(ban, "the request") for ban in bans_among(context.request_clauses))


def standing_bans(context: "Context") -> Iterator[GivenBan]:
    """Those of earlier requests and of the project's files, lifted or not."""
    facts, goal = context.facts, context.run.goal
    earlier = goal.removesuffix(facts.prompt) if facts.run.turn_start is not None else ""
    requests = last_own_words(earlier, MAX_STANDING_TEXT)
    if any(facts.of_text(_may_hold_a_ban, paragraph) for paragraph in set(requests.split("\n\n"))):
        for ban in _lasting_bans(without_pasted_plans(split_message(requests))):
            yield GivenBan(ban, "an earlier request", goal.rpartition(ban.text)[2])
    for text in instruction_texts(facts):
        for ban in _bans_of_instructions(text[:MAX_STANDING_TEXT]):
            yield GivenBan(ban, "the project's instructions", goal)


@lru_cache(maxsize=8)
def _bans_of_instructions(text: str) -> tuple[Ban, ...]:
    return tuple(_lasting_bans(split_message(text)))


def _may_hold_a_ban(paragraph: str) -> bool:
    """Every turn reads the earlier requests again, and this spares most of them their parsing.

    Among other paragraphs, what is code here may be prose, and have no heading above it.
    """
    message = split_message(paragraph)
    code = (split_message(re.sub(r"(?m)^[ \t`~]+", "", block.text)) for block in message.blocks)
    texts = (each.text for part in (message, *code) for each in part.sentences)
    bare = tuple(Sentence(text, 0, "prose", 0, "", "") for text in texts)
    return any(_lasting_bans(replace(message, sentences=bare)))


def _lasting_bans(message: Message) -> Iterator[Ban]:
    for sentence in filter(_may_forbid, message.sentences):
        bans = filter(_lasts, read_bans(replace(message, sentences=(sentence,))))
        yield from (ban for ban in bans if not _is_under_condition(sentence))


def _may_forbid(sentence: Sentence) -> bool:
    """A quick look, which spares most sentences their parsing."""
    return sentence.form in ("prose", "item") and read_text(sentence.text).has("ban-words")


def _lasts(ban: Ban) -> bool:
    if ban.act is Act.CHANGE:
        return ban.is_plain and ban.targets not in ((), (ANY_FILE,), (ANY_CODE,))
    return (
        ban.is_plain and ban.act in _ASKING and (ban.act != Act.USE or ban.targets == FORCED_PUSH)
    )


def _is_under_condition(sentence: Sentence) -> bool:
    """As an item under "When reviewing:" is."""
    return read_text(f"{sentence.heading} ; {sentence.lead} ; {sentence.parent}").tagged("if")


def _is_lifted(ban: Ban, later: str) -> bool:
    """Whether the user has since spoken of the act, other than to forbid it again."""
    if calls_a_skill(later):  # whose steps may be anything
        return True
    lines = without_host_tags(later).split("\n")
    about_it = "\n\n".join(line for line in lines if _speaks_of(ban, line))
    message = split_message(about_it)
    forbidding = {other.sentence for other in read_bans(message) if other.act in _kin(ban.act)}
    others = (sentence for sentence in message.sentences if sentence not in forbidding)
    return bool(message.blocks) or any(_speaks_of(ban, sentence.text) for sentence in others)


def _kin(act: Act) -> tuple[Act, ...]:
    """ "Don't push" does not ask for a commit."""
    return (Act.COMMIT, Act.PUSH) if act is Act.COMMIT else (act,)


def _speaks_of(ban: Ban, text: str) -> bool:
    if ban.targets == (TEST_FILES,):
        return read_text(text).has("topic:tests")
    if ban.act is Act.CHANGE:
        stems = (base_name(path.rstrip("*/")).lstrip(".").partition(".")[0] for path in ban.targets)
        return any(stem.lower().removesuffix("s") in text.lower() for stem in stems)
    return read_text(text).has(*_ASKING[ban.act])
