"""The languages that the gates read. A new one is a folder in `data/` and a line in `LANGUAGES`."""

import os
import re
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import astuple

from sayso.scan import tables
from sayso.scan.prepared import prepared
from sayso.scan.tables import table

SAMPLE = 800
"""Characters of a text that tell its languages."""
TRAIT = "+"
"""Starts a heading that gives its words a trait, and leaves them their class."""

_DATA = os.path.join(os.path.dirname(__file__), "data")
_LAST_LATIN, _FIRST_EAST_ASIAN = "\u024f", "\u3000"
_MIN_OTHER_WORDS = 2
_OTHER_SHARE = 0.05


class Language(Struct, frozen=True):
    code: str
    script: tuple[str, str] | None = None
    """The first and last character of a script that gives the language away."""
    letters: str = ""
    """Letters that tell it from the other languages of the Latin script, as `common.txt` does."""
    verb_last: bool = False
    """Negation and mood follow what they apply to."""
    decimal_comma: bool = False

    @property
    def words(self) -> str:
        """The file that gives each word its class."""
        return f"{_DATA}/{self.code}/words.txt"

    @property
    def phrases(self) -> str:
        """The file of phrases that sentences are searched for."""
        return f"{_DATA}/{self.code}/phrases.txt"


ENGLISH = Language("en")
# Japanese comes before Chinese, whose characters it also uses.
LANGUAGES = (
    Language("ko", script=("가", "힣"), verb_last=True),
    Language("ja", script=("ぁ", "ヺ"), verb_last=True),
    Language("zh", script=("一", "鿿")),
    ENGLISH,
    Language("fr", letters="àâçèéêîôù", decimal_comma=True),
    Language("es", letters="áéíñóú", decimal_comma=True),
)


class Lexicon(Struct, frozen=True):
    """A language's words over the English ones, which technical prose mixes in everywhere."""

    language: Language
    tags: dict[str, tuple[str, ...]]
    """By the pieces of a phrase, a space apart: words, or characters where a script has none."""
    traits: dict[str, tuple[str, ...]]
    """By the same pieces, what sets a phrase apart from the others of its class."""
    longest: dict[str, int]
    """By first piece, the most pieces that a phrase has."""
    spelling: dict[int, int]
    """Characters to read as others: traditional Chinese as simplified."""
    headings: list[str]
    """The classes and traits that the language's own file names."""


def main_language(prose: str) -> Language:
    """The one that most of `prose` is written in."""
    signs, words = _signs(prose[:SAMPLE])
    for language in LANGUAGES:
        if language.script and signs[language] * 4 > len(words):
            return language
    latin = _latin()
    votes = {language: signs[language] for language in latin}
    is_english = votes[ENGLISH] or 2 * _known(ENGLISH, words) >= len(words)
    if is_english and votes[ENGLISH] == max(votes.values()):
        return ENGLISH
    # Short words are few or shared, so the rest of the vocabulary decides.
    return max(latin, key=lambda language: (_known(language, words), votes[language]))


def is_in_another_language(prose: str) -> bool:
    """One that has no tables, by its short words or by its script."""
    sample = prose[:SAMPLE]
    _, words = _signs(sample)
    short_words = sum(map(_common("other").__contains__, words))
    letters = [each for each in sample if each.isalpha()]
    of_other_scripts = sum(_LAST_LATIN < each < _FIRST_EAST_ASIAN for each in letters)
    has_other_words = short_words >= max(_MIN_OTHER_WORDS, len(words) * _OTHER_SHARE)
    return has_other_words or 2 * of_other_scripts > len(letters)


def _known(language: Language, words: list[str]) -> int:
    return sum(map(lexicon(language).longest.__contains__, words))


def _latin() -> list[Language]:
    return [language for language in LANGUAGES if not language.script]


@cache
def _common(code: str) -> frozenset[str]:
    return frozenset(table(f"{_DATA}/common.txt")[code])


@lru_cache(maxsize=8)
def _signs(text: str) -> tuple[dict[Language, int], list[str]]:
    """How many characters or words point to each language, and the words in Latin letters."""
    words = re.findall(r"[a-zà-ÿ]+", text.lower())
    plain = text.isascii()
    wide = [] if plain else [character for character in text if character > "\u3000"]
    accented = [] if plain else [word for word in words if not word.isascii()]
    signs = {}
    for language in LANGUAGES:
        if language.script:
            first, last = language.script
            signs[language] = sum(first <= character <= last for character in wide)
        else:
            marked = sum(any(letter in word for letter in language.letters) for word in accented)
            signs[language] = marked + sum(map(_common(language.code).__contains__, words))
    return signs, words


@cache
def lexicon(language: Language) -> Lexicon:
    sources = (__file__, tables.__file__, ENGLISH.words, language.words)
    return Lexicon(language, *prepared(sources, lambda: astuple(_read_lexicon(language))[1:]))


def _read_lexicon(language: Language) -> Lexicon:
    sections = dict(table(language.words))
    pairs = "".join(sections.pop("spelling", ())).replace(" ", "")
    tags: dict[str, tuple[str, ...]] = {}
    traits: dict[str, tuple[str, ...]] = {}
    for heading, phrases in sections.items():
        keys = list(map(" ".join, _pieces(phrases, language)))
        if heading.startswith(TRAIT):
            traits.update({key: (*traits.get(key, ()), heading[1:]) for key in keys})
        else:
            tags.update(dict.fromkeys(keys, tuple(heading.split())))
    if language != ENGLISH:
        english = lexicon(ENGLISH)
        traits = {key: its for key, its in english.traits.items() if key not in tags} | traits
        tags = english.tags | tags
    tags.update(dict.fromkeys(traits.keys() - tags.keys(), ("word",)))
    longest: dict[str, int] = {}
    for pieces in map(str.split, tags):
        if len(pieces) > longest.get(pieces[0], 0):
            longest[pieces[0]] = len(pieces)
    spelling = str.maketrans(pairs[::2], pairs[1::2])
    return Lexicon(language, tags, traits, longest, spelling, " ".join(sections).split())


def _pieces(phrases: tuple[str, ...], language: Language) -> list[tuple[str, ...]]:
    split = map(str.split, phrases)
    if not language.script:
        return list(map(tuple, split))
    return [
        tuple(piece for word in words for piece in ([word] if word.isascii() else word))
        for words in split
    ]
