"""Classes of words and phrases, kept in plain text files and matched without compiling anything.

A file has `[class]` headers, each followed by phrases that commas or lines separate. In a phrase,
`(a|b|)` stands for each of its choices, `*` for any ending of a word and `…` for a few words.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

GAP = 32
"""The most characters that `…` skips."""

_LAST_LATIN = "\u024f"
_TOKEN = r"[0-9_a-zà-ÿ]+(?:[./-][0-9_a-zà-ÿ]+)*|[^\W0-9_a-zà-ÿ]+|[,;:?%→✅❌⚠]"
_SPELLED_OUT = (
    ("’", "'"),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("won't", "will not"),
    ("n't", " not"),
    ("'ve ", " have "),
    ("'ll ", " will "),
    ("'d ", " would "),
    ("'re ", " are "),
    ("i'm ", "i am "),
    ("œ", "oe"),
    ("->", "→"),
    ("，", ","),
    ("、", ","),
    ("；", ";"),
    ("：", ":"),
    ("？", "?"),
)

Span = tuple[int, int]
_Index = dict[str, list[str]]


def sections(path: str) -> dict[str, str]:
    """The text under each `[name]` of a packaged table."""
    with open(path, encoding="utf-8") as file:
        parts = file.read().split("\n[")[1:]
    return {name: body for name, _, body in (part.partition("]\n") for part in parts)}


def tokens(text: str) -> list[str]:
    """The words and marks of `text`, in lower case and with contractions spelled out."""
    text = text.lower()
    if "'" in text or "->" in text or not text.isascii():
        for short, spelled in _SPELLED_OUT:
            text = text.replace(short, spelled)
    return re.findall(_TOKEN, text)


def unspaced(word: str) -> bool:
    """Whether `word` is in a script whose words run together, or take particles."""
    return word[0] > _LAST_LATIN


class Vocabulary:
    """The classes of some files together. A class is indexed when it is first asked for."""

    def __init__(self, *paths: str) -> None:
        self._files = [sections(path) for path in paths]
        self._indexes: dict[str, _Index] = {}
        self._families: dict[str, dict[str, set[str]]] = {}
        self._words: dict[str, frozenset[str]] = {}

    def family(self, prefix: str) -> dict[str, set[str]]:
        """For the classes named `prefix:...`, which of them have a phrase under each key."""
        if prefix not in self._families:
            family: dict[str, set[str]] = {}
            for name in self._files[0]:
                for key in self.index(name) if name.startswith(f"{prefix}:") else ():
                    family.setdefault(key, set()).add(name)
            self._families[prefix] = family
        return self._families[prefix]

    def entries(self, name: str) -> list[str]:
        lines = (line for file in self._files for line in file.get(name, "").split("\n"))
        listed = ", ".join(line for line in lines if line and line[0] != "#")
        return listed.split(", ") if listed else []

    def words(self, name: str) -> frozenset[str]:
        """The entries of a class, as they stand."""
        if name not in self._words:
            self._words[name] = frozenset(self.entries(name))
        return self._words[name]

    def index(self, name: str) -> _Index:
        """The entries of a class, under a key that a text must hold for them to match."""
        if name not in self._indexes:
            index: _Index = {}
            for entry in self.entries(name):
                for key in (entry[:4],) if entry.isascii() and entry.isalpha() else _keys(entry):
                    index.setdefault(key, []).append(entry)
            self._indexes[name] = index
        return self._indexes[name]


@cache
def load(*paths: str) -> Vocabulary:
    return Vocabulary(*paths)


class Wording:
    """A piece of text, ready to be asked which classes of words it holds."""

    __slots__ = ("_keys", "folded", "vocabulary", "words")

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.words = tokens(text)
        self.folded = f" {' '.join(self.words)} "
        self._keys = {word[:4] for word in self.words}
        if not self.folded.isascii():
            self._keys.update(char for char in self.folded if char > _LAST_LATIN)

    def has(self, *classes: str) -> bool:
        for name in classes:
            if not self._keys.isdisjoint(self.vocabulary.index(name)) and any(self._matches(name)):
                return True
        return False

    def has_outside(self, name: str, other: str) -> bool:
        """Whether it has a phrase of one class that is no part of a phrase of the other."""
        if not self.has(name):
            return False
        covered = self.spans(other)
        return any(not any(a <= at < z for a, z in covered) for at, _ in self._matches(name))

    def spans(self, name: str) -> list[Span]:
        """Where phrases of a class stand in `folded`: in order, the longest of any that overlap."""
        found: list[Span] = []
        if self._keys.isdisjoint(self.vocabulary.index(name)):
            return found
        for start, end in sorted(self._matches(name), key=lambda span: (span[0], -span[1])):
            if not found or start >= found[-1][1]:
                found.append((start, end))
        return found

    def members(self, prefix: str) -> list[tuple[str, Span]]:
        """The classes named `prefix:...` that it holds, without the prefix, and where."""
        family = self.vocabulary.family(prefix)
        if self._keys.isdisjoint(family):
            return []
        names = {name for key in self._keys & family.keys() for name in family[key]}
        return [
            (name.removeprefix(f"{prefix}:"), span)
            for name in sorted(names)
            for span in self.spans(name)
        ]

    def opens_with(self, name: str) -> bool:
        return any(start == 1 for start, _ in self._matches(name))

    def without(self, *classes: str) -> str:
        """`folded` with the phrases of these classes blanked out."""
        text = self.folded
        for name in filter(self.has, classes):
            for start, end in self.spans(name):
                text = text[:start] + " " * (end - start) + text[end:]
        return text

    def _matches(self, name: str) -> Iterator[Span]:
        index = self.vocabulary.index(name)
        for entry in {entry for key in self._keys & index.keys() for entry in index[key]}:
            for parts in _phrases(entry):
                start = self.folded.find(parts[0])
                while start >= 0:
                    if end := _end_of(parts, self.folded, start):
                        yield start + parts[0].startswith(" "), end
                    start = self.folded.find(parts[0], start + 1)


def _choices(entry: str) -> list[str]:
    if "(" not in entry:
        return [entry.strip()]
    pieces = [piece.split("|") for piece in entry.replace(")", "(").split("(")]
    return [" ".join("".join(choice).split()) for choice in product(*pieces)]


def _keys(entry: str) -> set[str]:
    """The start of the longest word that an entry must have; else that of each of its choices."""
    if "(" not in entry:
        return {entry[0] if unspaced(entry) else _longest(entry.replace("…", " ").split())[:4]}
    head, tail = entry.partition("(")[0].split(" ")[:-1], entry.rpartition(")")[2].split(" ")[1:]
    word = _longest([*head, *tail])
    if len(word) > 3 and word.isascii():
        return {word[:4]}
    return {key for choice in _choices(entry) for key in _keys(choice)}


def _longest(words: list[str]) -> str:
    return max([word.rstrip("*") for word in words], key=len, default="")


@cache
def _phrases(entry: str) -> list[tuple[str, ...]]:
    """Each choice of an entry, as the parts between its gaps."""
    choices = (choice.replace("* …", "*…").replace("* ", "*…") for choice in _choices(entry))
    return [tuple(map(_bounded, choice.split("…"))) for choice in choices]


def _bounded(part: str) -> str:
    part = part.strip()
    before = "" if unspaced(part) else " "
    if part.endswith("*"):
        return before + part[:-1]
    return before + part + ("" if unspaced(part[-1]) else " ")


def _end_of(parts: Sequence[str], text: str, start: int) -> int:
    """Where the phrase whose first part stands at `start` ends, or 0 if the rest is not there."""
    end = start + len(parts[0])
    for part in parts[1:]:
        found = text.find(part, end - 1, end + GAP + len(part))
        if found < 0 or any(mark in text[end:found] for mark in ",;"):
            return 0
        end = found + len(part)
    if parts[-1].endswith(" "):
        return end - 1
    return end if unspaced(parts[-1][-1]) else text.index(" ", end)
