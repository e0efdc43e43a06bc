"""Claims to have read all of something: a file, a set of files, a diff or a log."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, pairwise, takewhile
from typing import Literal

from sayso.gates.claims.model import Claim
from sayso.gates.claims.own_words import own_deeds
from sayso.gates.text.languages import ENGLISH
from sayso.gates.text.markdown import without_code
from sayso.gates.text.statements import Part, Passage, Statement
from sayso.gates.text.tokens import Token

Matter = Literal["files", "diff", "log", "file", "other"]

_MAX_OTHER_WORDS = 4
_MATTERS: tuple[Matter, ...] = ("files", "diff", "log", "file")
_FILE = r"[\w@.~/*-]*[\w*]\.[A-Za-z]\w{0,7}(?::\d+)?|(?:\S*/)?(?:README|CHANGELOG|LICENSE|\w+file)"


class Perusal(Claim, frozen=True, kw_only=True):
    matter: Matter
    files: tuple[str, ...]
    """The files that it names, or patterns of them."""
    folders: tuple[str, ...]
    count: int | None
    """As in "all 14 files"."""
    topics: tuple[str, ...]
    """The stems of its other words, as "migration" of "every migration"."""
    is_in_full: bool
    """Otherwise it only says that the files were read."""
    is_narrowed: bool
    """As in "the whole function" and "every file that imports it"."""
    is_fresh: bool
    """As in "I just reread it"."""
    is_in_person: bool


def perusals(statements: Sequence[Statement]) -> Iterator[Perusal]:
    for statement in filterfalse(_describes_a_function, statements):
        for part in _readings(statement):
            parts = _with_its_list(part)
            claim = _perusal(parts)
            if claim.is_in_full or (claim.files and part.has("plainly-read")):
                yield claim


def _readings(statement: Statement) -> Iterator[Part]:
    """The clauses that tell of the writer's reading, by a verb, a participle or a noun."""
    if not statement.has("has-read"):
        return
    for part in (
        own_deeds(statement, "has-read") if not _is_terse(statement) else statement.parts[:1]
    ):
        is_signed = part.has("first-person") or part.language != ENGLISH
        if is_signed or not part.has("is-a-reading") or _is_the_writers_reading(part):
            yield part


def _is_terse(statement: Statement) -> bool:
    """ "Read it in full; no retries there" gives a finding, and so is no order."""
    is_prose = statement.sentence.form == "prose" and statement.opens_with("has-read")
    found = [part for part in statement.parts[1:] if part.is_negated or _has_a_verb(part)]
    is_advice = statement.tagged("you", "if", "maybe", "order", "earlier")
    return is_prose and statement.is_order and bool(found) and not is_advice


def _is_the_writers_reading(part: Part) -> bool:
    """Unlike "a full read is needed" and "after reading the file, the parser builds an index"."""
    statement = part.statement
    if statement.has("first-person") and statement.is_asserted:
        return part.has("introduces-reading") or part.opens_with("is-a-reading")
    following = statement.parts[statement.parts.index(part) + 1 :][:1]
    has_a_doer = any(
        p.clause.tags[0] == "the" and not p.clause.has_trait("copula") for p in following
    )
    return statement.has("introduces-reading") and not has_a_doer


def _describes_a_function(statement: Statement) -> bool:
    """As the item "`load()`: read all files" does."""
    return any(token.tag == "code" and token.text.endswith(")") for token in statement.tokens[:1])


def files_named(tokens: Sequence[Token]) -> tuple[str, ...]:
    names = (token.text for token in tokens if token.tag in ("code", "name", "word", "quote"))
    return tuple(dict.fromkeys(name for name in names if re.fullmatch(_FILE, name[:300])))


def _with_its_list(part: Part) -> list[Part]:
    """The clause, and those after it that only name more: "I read a.py, b.py and c.py in full"."""
    parts = part.statement.parts
    at = parts.index(part)
    if part.clause.verb_last:
        return [*reversed(list(takewhile(_only_names, reversed(parts[:at])))), part]
    return [part, *takewhile(_only_names, parts[at + 1 :])]


def _only_names(part: Part) -> bool:
    rest = part.read(part.without("in-full", "small", "matter:files", "counts:lines"))
    words = [word for word in rest.words if word.isalpha()]
    goes_on = files_named(part.tokens) or (
        part.has("in-full") and part.clause.link == "and" and part.clause.tags[0] == "the"
    )
    is_short = len(words) <= 2 or bool(goes_on and part.clause.unknown() <= _MAX_OTHER_WORDS)
    return part.clause.link in ("", "and", "comma", "colon") and is_short and not _has_a_verb(part)


def _has_a_verb(part: Part) -> bool:
    verbs = (
        "we",
        "it",
        "changed",
        "fixed",
        "removed",
        "ran",
        "verified",
        "tested",
        "uses",
        "alone",
        "fine",
        "only",
    )
    return part.is_negated or part.clause.has(*verbs) or part.clause.has_trait("copula")


def _perusal(parts: Sequence[Part]) -> Perusal:
    sentence = parts[0].statement.sentence
    tokens = _without_purpose([token for part in parts for token in part.tokens], parts[0])
    start, end = (at - sentence.start for at in (tokens[0].start, tokens[-1].end))
    whole = parts[0].read(without_code(sentence.text[start:end]))
    named = {name for name, _ in whole.members("matter:")}
    files = files_named(tokens) or _named_before(parts[0], whole)
    counts = (a.value for a, b in pairwise(tokens) if _counts_things(a, b, parts[0]))
    count = next(counts, None)
    picks_lines = any(re.fullmatch(r"\d+[-–]\d+", word) for word in whole.words)
    is_of_one = len(files) == 1 and "files" not in named
    counts_parts = is_of_one and (bool(count) or whole.has("every-of-two"))
    rest = whole.without("in-full", "introduces-reading", *["bounds-a-diff"] * ("diff" in named))
    return Perusal(
        text=sentence.text,
        span=sentence.span,
        matter=next((matter for matter in _MATTERS if matter in named), "other"),
        files=files,
        folders=tuple(token.text for token in tokens if _may_be_a_folder(token)),
        count=count,
        topics=_topics(whole),
        is_in_full=any(part.has("in-full", "reads-through") for part in parts),
        is_fresh=parts[0].has("just-now"),
        is_in_person=parts[0].statement.has("in-person"),
        is_narrowed=picks_lines or counts_parts or whole.read(rest).has("narrows-reading"),
    )


def _named_before(part: Part, whole: Passage) -> tuple[str, ...]:
    """As in "`a.py`, which I read in full" and "nothing in `a.py` retries; I read all of it"."""
    before = [token for token in part.statement.tokens if token.start < part.start]
    return () if _topics(whole) or whole.has("matter:files") else files_named(before)[-1:]


def _without_purpose(tokens: list[Token], part: Part) -> list[Token]:
    """In "I read all of it to see what calls `a.py`", that file is not said to be read."""
    for at in range(1, len(tokens)):
        following = part.read(" ".join(token.text for token in tokens[at : at + 2]))
        is_next_clause = part.language == ENGLISH and tokens[at].tag == "we" and at > 3
        if is_next_clause or following.opens_with("reads-for"):
            return tokens[:at]
    return tokens


def _may_be_a_folder(token: Token) -> bool:
    is_bare_name = token.tag == "code" and bool(re.fullmatch(r"[\w/-]+", token.text))
    return is_bare_name or token.text.endswith("/")


def _counts_things(number: Token, noun: Token, part: Part) -> bool:
    return number.tag == "number" and not part.read(noun.text).has("counts:lines")


def _topics(passage: Passage) -> tuple[str, ...]:
    rest = passage.without("has-read", "in-full", "matter:files", "matter:file")
    return tuple(stem for stem in passage.stems(rest) if len(stem) > 2)
