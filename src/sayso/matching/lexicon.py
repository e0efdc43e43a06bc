"""What the matcher knows of the language of code review, read from the tables in `data/`."""

import functools
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from sayso.matching.words import stem, tokens


class Lexicon(Struct, frozen=True):
    weights: dict[str, float]
    synonyms: dict[str, str]
    phrases: dict[str, list[tuple[list[str], str]]]
    """The phrases that start with a stem, each with the kind of defect that it names."""

    def concepts(self, stems: list[str]) -> set[str]:
        return {
            concept
            for at, first in enumerate(stems)
            for phrase, concept in self.phrases.get(first, ())
            if stems[at : at + len(phrase)] == phrase
        }


@functools.cache
def lexicon() -> Lexicon:
    weights: dict[str, float] = {}
    for heading, line in _table("words"):
        for word in line.split():
            weights.setdefault(stem(word), float(heading))
    rows = [[stem(word) for word in line.split()] for _, line in _table("synonyms")]
    phrases: dict[str, list[tuple[list[str], str]]] = {}
    for concept, line in _table("concepts"):
        for text in line.split(","):
            phrase = [stem("".join(parts)) for parts in tokens(text)]
            phrases.setdefault(phrase[0], []).append((phrase, concept))
    return Lexicon(weights, {word: row[0] for row in rows for word in row}, phrases)


def _table(name: str) -> Iterator[tuple[str, str]]:
    """Each line of a table, with the heading in brackets that it stands under."""
    heading = ""
    for line in (Path(__file__).parent / "data" / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            yield heading, line
