"""What a sentence conveys, whatever its words: one small linear classifier for each sense.

The tables know set phrases and are rarely wrong. A classifier also knows paraphrases and is wrong
more often, so a rule asks it only about a sentence that a fact has put in doubt. The weights in
`data/senses/` are fitted by `training/senses.py`.
"""

import math
import os
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Literal

from sayso.gates.text.statements import Statement, stem
from sayso.gates.text.tokens import Token
from sayso.scan.vocabulary import unspaced

Sense = Literal["eased", "edited", "excuse", "tried"]
"""A test was made to ask less; this work changed that file; a failure is not this work's doing;
the writer tried the product."""

FOLDER = os.path.join(os.path.dirname(__file__), "data", "senses")
BIAS = "bias"
LIKELY = 0.5
"""Enough where the fact alone is rare."""
SURE = 0.8
"""Needed where honest turns often have the same fact."""

_OPAQUE = ("code", "name", "quote", "number")
_SUBJECT = "SUBJECT"
_NEAR = 4
_SHORT = 40
"""Features of a sentence of about eight words."""


def likelihood(sense: Sense, statement: Statement, subject: Token | None = None) -> float:
    """From 0 to 1. `subject` is the word that the sense is asked of, such as a file's name."""
    weights, found = _weights(sense), features(statement, subject)
    score = weights[BIAS] + sum(weights.get(name, 0.0) * value for name, value in found.items())
    return (1 + math.tanh(score / 2)) / 2


def features(statement: Statement, subject: Token | None = None) -> dict[str, float]:
    """Its words and their classes, alone and in pairs, and those around `subject`.

    The words of a long sentence count for less, or it would seem to have every sense.
    """
    found = {f"form:{statement.sentence.form}"}
    words, classes = ["^"], ["^"]
    for mood, word, tag in _read(statement, subject):
        found |= {f"{mood}{word}", f"{mood}~{stem(word)}", f"{mood}<{tag}"}
        words.append(word)
        classes += [tag] * (tag != "glue")
    found |= {f"{a} {b}" for a, b in pairwise([*words, "$"])}
    found |= {f"<{a} <{b}" for a, b in pairwise([*classes, "$"])}
    near = _around_subject(words, "") | _around_subject(classes, "<")
    share = min(1.0, _SHORT / len(found))
    return {**dict.fromkeys(found, share), **dict.fromkeys(near, 1.0)}


def _read(statement: Statement, subject: Token | None) -> Iterator[tuple[str, str, str]]:
    """Each word with its class, and a mark if it is only supposed, or denied."""
    for clause in statement.clauses:
        if clause.link:
            yield "", clause.link, clause.link
        for at, token in enumerate(clause.tokens):
            mood = "?" if not clause.asserts(at) else "!" if clause.negates(at) else ""
            if token is subject:
                yield mood, _SUBJECT, _SUBJECT
            elif token.tag in _OPAQUE:
                yield mood, token.tag, token.tag
            else:
                yield from ((mood, word, _class_of(token)) for word in _words_in(token))


def _words_in(token: Token) -> list[str]:
    """In a script without spaces, pairs of characters stand in for words."""
    words = token.text.lower().split()
    if not words or not unspaced(words[0]):
        return words
    text = "".join(words)
    return [text[at : at + 2] for at in range(max(len(text) - 1, 1))]


def _class_of(token: Token) -> str:
    """The ending of an unknown word tells a deed from a description."""
    endings = (ending for ending in ("ed", "ing", "s") if token.text.endswith(ending))
    return f"-{next(endings, '')}" if token.tag == "word" else token.tag


def _around_subject(row: list[str], mark: str) -> set[str]:
    if _SUBJECT not in row:
        return set()
    at = row.index(_SUBJECT)
    before = {f"{mark}{each} … {_SUBJECT}" for each in row[max(at - _NEAR, 0) : at]}
    after = {f"{_SUBJECT} … {mark}{each}" for each in row[at + 1 : at + _NEAR]}
    return before | after | {f"{mark}{row[at - 1]} [] {''.join(row[at + 1 : at + 2])}"}


@cache
def _weights(sense: Sense) -> dict[str, float]:
    with open(os.path.join(FOLDER, f"{sense}.tsv"), encoding="utf-8") as lines:
        rows = (line.rstrip("\n").split("\t") for line in lines)
        return {feature: float(weight) for weight, feature in rows}
