"""What the matcher knows of the language of code review, read from the tables in `data/`."""

import functools
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from sayso.matching.words import stem, words

# So that the phrase "not closed" also finds "is never closed" and "without being closed".
_NEGATIONS = frozenset(map(stem, ("no", "never", "without", "missing", "lacks", "cannot")))
_FILLERS = frozenset(
    map(stem, ("a", "an", "the", "is", "are", "was", "be", "being", "been", "ever", "longer"))
)
_LONGEST_PHRASE = 4
_HINT = 0.4

Cues = dict[str, float]
"""Kinds of defect, each with how surely it is meant, up to 1."""


class Lexicon(Struct, frozen=True):
    weights: dict[str, float]
    synonyms: dict[str, str]
    phrases: dict[tuple[str, ...], Cues]

    def cues(self, stems: list[str]) -> Iterator[tuple[str, Cues]]:
        """The first word of each known phrase in `stems`, and what the phrase says."""
        row = plain(stems)
        covered = 0
        for start, word in enumerate(row):
            for end in range(min(start + _LONGEST_PHRASE, len(row)), max(start, covered), -1):
                if found := self.phrases.get(row[start:end]):
                    covered = end
                    yield word, found
                    break


@functools.cache
def lexicon() -> Lexicon:
    weights: dict[str, float] = {}
    for heading, line in _table("words"):
        for word in line.split():
            weights.setdefault(stem(word), float(heading))
    rows = [[stem(word) for word in line.split()] for _, line in _table("synonyms")]
    synonyms = {word: row[0] for row in rows for word in row}
    phrases: dict[tuple[str, ...], Cues] = {}
    for kind, line in _table("defects"):
        hints = line.startswith("~")
        for text in line[1:].split() if hints else line.split(","):
            phrase = plain([word for word, _ in words(text)])
            phrases.setdefault(phrase, {}).setdefault(kind, _HINT if hints else 1.0)
    return Lexicon(weights, synonyms, phrases)


def plain(stems: list[str]) -> tuple[str, ...]:
    """`stems` as phrases are looked up: no fillers, and one word for every negation."""
    return tuple("not" if word in _NEGATIONS else word for word in stems if word not in _FILLERS)


def _table(name: str) -> Iterator[tuple[str, str]]:
    """Each line of a table, with the heading in brackets that it stands under."""
    heading = ""
    for line in (Path(__file__).parent / "data" / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            yield heading, line
