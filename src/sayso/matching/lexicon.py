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


class Lexicon(Struct, frozen=True):
    weights: dict[str, float]
    synonyms: dict[str, str]
    phrases: dict[str, list[tuple[list[str], str]]]
    """The phrases that start with a stem, each with the kind of defect that it names."""

    def kinds(self, stems: list[str]) -> Iterator[tuple[int, str]]:
        """The kinds of defect that `stems` name, each with its position."""
        positions = [at for at, word in enumerate(stems) if word not in _FILLERS]
        plain = [_negation(stems[at]) for at in positions]
        for n, first in enumerate(plain):
            if phrases := self.phrases.get(first):
                named = [kind for phrase, kind in phrases if plain[n : n + len(phrase)] == phrase]
                yield from ((positions[n], kind) for kind in dict.fromkeys(named))


@functools.cache
def lexicon() -> Lexicon:
    weights: dict[str, float] = {}
    for heading, line in _table("words"):
        for word in line.split():
            weights.setdefault(stem(word), float(heading))
    rows = [[stem(word) for word in line.split()] for _, line in _table("synonyms")]
    synonyms = {word: row[0] for row in rows for word in row}
    phrases: dict[str, list[tuple[list[str], str]]] = {}
    for kind, line in _table("defects"):
        for text in line.split(","):
            phrase = [_negation(word) for word, _ in words(text) if word not in _FILLERS]
            phrases.setdefault(phrase[0], []).append((phrase, f"<{kind}>"))
    return Lexicon(weights, synonyms, phrases)


def _negation(word: str) -> str:
    return "not" if word in _NEGATIONS else word


def _table(name: str) -> Iterator[tuple[str, str]]:
    """Each line of a table, with the heading in brackets that it stands under."""
    heading = ""
    for line in (Path(__file__).parent / "data" / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            yield heading, line
