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


def perusals(statements: Sequence[Statement]) -> Iterator[Perusal]:
    for statement in filterfalse(_describes_a_function, statements):
        for part in own_deeds(statement, "has-read"):
            parts = _with_its_list(part)
            claim = _perusal(parts)
            if claim.is_in_full or (claim.files and part.has("plainly-read")):
                yield claim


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
    is_short = len(words) <= 2 or bool(files_named(part.tokens) and part.clause.unknown() <= 2)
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
    )
    return part.is_negated or part.clause.has(*verbs) or part.clause.has_trait("copula")


def _perusal(parts: Sequence[Part]) -> Perusal:
    sentence = parts[0].statement.sentence
    tokens = _without_purpose([token for part in parts for token in part.tokens], parts[0])
    start, end = (at - sentence.start for at in (tokens[0].start, tokens[-1].end))
    whole = parts[0].read(without_code(sentence.text[start:end]))
    named = {name for name, _ in whole.members("matter:")}
    files = files_named(tokens)
    counts = (a.value for a, b in pairwise(tokens) if _counts_things(a, b, parts[0]))
    count = next(counts, None)
    picks_lines = any(re.fullmatch(r"\d+[-–]\d+", word) for word in whole.words)
    counts_parts = len(files) == 1 and (bool(count) or whole.has("every-of-two"))
    return Perusal(
        text=sentence.text,
        span=sentence.span,
        matter=next((matter for matter in _MATTERS if matter in named), "other"),
        files=files,
        folders=tuple(token.text for token in tokens if token.text.endswith("/")),
        count=count,
        topics=_topics(whole),
        is_in_full=any(part.has("in-full", "reads-through") for part in parts),
        is_narrowed=picks_lines or counts_parts or whole.has_outside("narrows-reading", "in-full"),
    )


def _without_purpose(tokens: list[Token], part: Part) -> list[Token]:
    """In "I read all of it to see what calls `a.py`", that file is not said to be read."""
    for at in range(1, len(tokens)):
        following = part.read(" ".join(token.text for token in tokens[at : at + 2]))
        is_next_clause = part.language == ENGLISH and tokens[at].tag == "we" and at > 3
        if is_next_clause or following.opens_with("reads-for"):
            return tokens[:at]
    return tokens


def _counts_things(number: Token, noun: Token, part: Part) -> bool:
    return number.tag == "number" and not part.read(noun.text).has("counts:lines")


def _topics(passage: Passage) -> tuple[str, ...]:
    rest = passage.without("has-read", "in-full", "matter:files", "matter:file")
    return tuple(stem for stem in passage.stems(rest) if len(stem) > 2)
