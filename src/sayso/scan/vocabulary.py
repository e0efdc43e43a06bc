"""Classes of words and phrases, kept in plain text files and matched without compiling anything.

The files are those of `scan.tables`, a section to a class. In a phrase, `*` stands for any ending
after four letters or more, and `…` for a few words.
"""

import marshal
import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from sayso.scan import prepared, tables
from sayso.scan.tables import choices, entries, sections

GAP = 32
"""The most characters that `…` skips."""

_LAST_LATIN = "\u024f"
_TOKEN = r"[0-9_a-zà-ÿ]+(?:[./-][0-9_a-zà-ÿ]+)*|[^\W0-9_a-zà-ÿ]+|[,;:?%]|→|✅|❌|⚠"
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


def tokens(text: str) -> list[str]:
    """The words and marks of `text`, in lower case and with contractions spelled out."""
    text = text.lower()
    if "'" in text or "->" in text or not text.isascii():
        for short, spelled in _SPELLED_OUT:
            text = text.replace(short, spelled)
    return _token_pattern().findall(text)


@cache
def _token_pattern() -> re.Pattern[str]:
    return re.compile(_TOKEN)


def unspaced(word: str) -> bool:
    """Whether `word` is in a script whose words run together, or take particles."""
    return word[0] > _LAST_LATIN


class Vocabulary:
    """The classes of some files together. A class is indexed when it is first asked for."""

    def __init__(self, *paths: str) -> None:
        self._paths = paths
        self._indexes: dict[str, _Index] = {}
        self._families: dict[str, dict[str, set[str]]] = {}
        self._words: dict[str, frozenset[str]] = {}
        self._packed: dict[str, bytes] = {}
        if prepared.is_kept():
            self._packed = prepared.prepared((__file__, tables.__file__, *paths), self._pack)

    @cached_property
    def _files(self) -> list[dict[str, str]]:
        return [sections(path) for path in self._paths]

    def names(self, prefix: str) -> list[str]:
        """The classes named `prefix...`. The first file has them all."""
        return [name for name in self._files[0] if name.startswith(prefix)]

    def family(self, prefix: str) -> dict[str, set[str]]:
        """For the classes named `prefix...`, which of them have a phrase under each key."""
        if prefix not in self._families and prefix in self._packed:
            self._families[prefix] = marshal.loads(self._packed[prefix])
        elif prefix not in self._families:
            family: dict[str, set[str]] = {}
            for name in self.names(prefix):
                for key in self.index(name):
                    family.setdefault(key, set()).add(name)
            self._families[prefix] = family
        return self._families[prefix]

    def entries(self, name: str) -> list[str]:
        if name not in self._files[0]:
            raise KeyError(f"no class of phrases is named [{name}]")
        return [entry for file in self._files for entry in entries(file.get(name, ""))]

    def words(self, name: str) -> frozenset[str]:
        """The entries of a class, as they stand."""
        if name not in self._words:
            self._words[name] = frozenset().union(*self.index(name).values())
        return self._words[name]

    def index(self, name: str) -> _Index:
        """The entries of a class, under a key that a text must hold for them to match."""
        if name not in self._indexes and name in self._packed:
            self._indexes[name] = marshal.loads(self._packed[name])
        elif name not in self._indexes:
            index: _Index = {}
            for entry in self.entries(name):
                for key in (entry[:4],) if entry.isascii() and entry.isalpha() else _keys(entry):
                    index.setdefault(key, []).append(entry)
            self._indexes[name] = index
        return self._indexes[name]

    def _pack(self) -> dict[str, bytes]:
        """Each index and family on its own, since a message needs few of them."""
        names = self._files[0]
        prefixes = {name[: name.index(":") + 1] for name in names if ":" in name}
        families = {prefix: marshal.dumps(self.family(prefix)) for prefix in prefixes}
        return families | {name: marshal.dumps(self.index(name)) for name in names}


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
            index = self.vocabulary.index(name)
            if not index.keys().isdisjoint(self._keys) and self._matches(index):
                return True
        return False

    def has_any(self, prefix: str) -> bool:
        """Whether it holds one of the classes named `prefix...`."""
        return bool(names := self._candidates(prefix)) and self.has(*names)

    def has_outside(self, name: str, other: str) -> bool:
        """Whether it has a phrase of one class that is no part of a phrase of the other."""
        if not self.has(name):
            return False
        covered = self.spans(other)
        return any(not any(a <= at < z for a, z in covered) for at, _ in self.spans(name))

    def spans(self, name: str) -> list[Span]:
        """Where phrases of a class stand in `folded`: in order, the longest of any that overlap."""
        found: list[Span] = []
        index = self.vocabulary.index(name)
        if index.keys().isdisjoint(self._keys):
            return found
        for start, end in sorted(self._matches(index), key=lambda span: (span[0], -span[1])):
            if not found or start >= found[-1][1]:
                found.append((start, end))
        return found

    def members(self, prefix: str) -> list[tuple[str, Span]]:
        """The classes named `prefix...` that it holds, without the prefix, and where."""
        return [
            (name.removeprefix(prefix), span)
            for name in sorted(self._candidates(prefix))
            for span in self.spans(name)
        ]

    def opens_with(self, name: str) -> bool:
        return any(start == 1 for start, _ in self._matches(self.vocabulary.index(name)))

    def without(self, *classes: str) -> str:
        """`folded` with the phrases of these classes blanked out."""
        text = self.folded
        for name in classes:
            for start, end in self.spans(name):
                text = text[:start] + " " * (end - start) + text[end:]
        return text

    def _candidates(self, prefix: str) -> set[str]:
        family = self.vocabulary.family(prefix)
        return {name for key in family.keys() & self._keys for name in family[key]}

    def _matches(self, index: _Index) -> list[Span]:
        found = []
        text = self.folded
        for key in index.keys() & self._keys:
            for entry in index[key]:
                for parts in _phrases_within(text, entry):
                    start = text.find(parts[0])
                    while start >= 0:
                        if end := _end_of(parts, text, start):
                            found.append((start + parts[0].startswith(" "), end))
                        start = text.find(parts[0], start + 1)
        return found


def _phrases_within(text: str, entry: str) -> list[tuple[str, ...]]:
    """Those made of choices that `text` holds. All their combinations may be thousands."""
    if "(" not in entry:
        return _phrases(entry)
    if not _may_hold(text, entry):
        return []
    held = ([each for each, opening in piece if opening in text] for piece in _pieces(entry))
    return _phrases("(".join(map("|".join, held)))


def _may_hold(text: str, entry: str) -> bool:
    for openings in _needed(entry):
        for opening in openings:
            if opening in text:
                break
        else:
            return False
    return True


@cache
def _needed(entry: str) -> list[list[str]]:
    """Of each list a text must hold one. The shortest come first, to fail soonest."""
    openings = ([opening for _, opening in piece] for piece in _pieces(entry))
    return sorted(filter(all, openings), key=len)


@cache
def _pieces(entry: str) -> list[list[tuple[str, str]]]:
    """The choices in and between its brackets, each with its words up to a gap."""
    return [
        [(each, each.replace("*", "…").partition("…")[0].strip()) for each in piece.split("|")]
        for piece in entry.replace(")", "(").split("(")
    ]


def _keys(entry: str) -> set[str]:
    """The start of the longest word that an entry must have; else those of its choices."""
    if "(" not in entry:
        word = entry if unspaced(entry) else _longest(entry.replace("…", " ").split())
        return {word[0] if unspaced(word) else word[:4]}
    head, tail = entry.partition("(")[0].split(" ")[:-1], entry.rpartition(")")[2].split(" ")[1:]
    word = _longest([*head, *tail])
    if len(word) > 3 and word.isascii():
        return {word[:4]}
    return {key for choice in _outer_choices(entry) or choices(entry) for key in _keys(choice)}


def _outer_choices(entry: str) -> list[str]:
    """Those of its last or first brackets, if it must have one of them as whole words."""
    before, _, last = entry.rpartition("(")
    first, _, after = entry.partition(")")
    groups = []
    if last.endswith(")") and before.endswith((" ", " |)")):
        groups.append(last[:-1].split("|"))
    if first.startswith("(") and after.startswith(" "):
        groups.append(first[1:].split("|"))
    return max(filter(all, groups), key=lambda group: min(map(len, group)), default=[])


def _longest(words: list[str]) -> str:
    return max([word.rstrip("*") for word in words], key=len, default="")


@lru_cache(maxsize=4096)
def _phrases(entry: str) -> list[tuple[str, ...]]:
    """Each choice of an entry, as the parts between its gaps."""
    spelled = (choice.replace("* …", "*…").replace("* ", "*…") for choice in choices(entry))
    return [tuple(map(_bounded, choice.split("…"))) for choice in spelled]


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
