"""Cuts a reviewer's text into stems, and identifiers into their parts."""

import functools
import re
from collections.abc import Iterator

Word = tuple[str, tuple[str, ...]]

# Chinese, Japanese and Korean words have no sure edges, so pairs of characters stand in for them.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PART = r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+"
_SHORTEST_STEM = 3
_INFLECTIONS = {"ies": "y", "ied": "y", "ss": "ss", "us": "us", "ing": "", "ed": "", "s": ""}
_DERIVATIONS = {"ization": "iz", "tion": "t", "ency": "ent", "ly": "", "e": ""}
# Without its ending, each of these would be another word.
_WHOLE = {
    "bounds",
    "casing",
    "freed",
    "https",
    "locale",
    "naming",
    "ordering",
    "seconds",
    "timing",
    "typing",
    "unbounded",
}
# Signs that reviewers use as words.
_SIGNS = r"[<>]=|[!=]==|\?\?|\.\./"


def words(text: str) -> Iterator[Word]:
    """The stem of each word, with those of its parts if it has several, as `getUserID` does."""
    text = re.sub(r"(?<=\w)['’](?:s|t|re|ll|ve)\b", _spell_out, text)
    for sign, word in re.findall(rf"({_SIGNS})|(\w+)", text):
        if sign:
            yield sign, ()
        elif word.isascii():
            yield _identifier(word)
        else:
            yield from _foreign(word)


def stem(word: str) -> str:
    """`word` without its English ending: "validates" and "validation" are both "validat"."""
    if word in _WHOLE:
        return word
    for endings in (_INFLECTIONS, _DERIVATIONS):
        for ending, replacement in endings.items():
            shorter = word.removesuffix(ending) + replacement
            if word.endswith(ending) and len(shorter) >= _SHORTEST_STEM:
                word = shorter
                break
    doubled = len(word) > _SHORTEST_STEM and word[-1] == word[-2] and word[-1].isalpha()
    return word[:-1] if doubled else word


def _spell_out(contraction: re.Match[str]) -> str:
    return " not" if contraction[0].endswith("t") else ""


@functools.lru_cache(maxsize=1 << 14)
def _identifier(word: str) -> Word:
    parts = [part.lower() for part in re.findall(_PART, word)]
    return stem("".join(parts)), tuple(map(stem, parts)) if len(parts) > 1 else ()


def _foreign(word: str) -> Iterator[Word]:
    for unspaced, spaced in re.findall(f"([{_UNSPACED}]+)|([^{_UNSPACED}]+)", word):
        if unspaced:
            yield from ((unspaced[at : at + 2], ()) for at in range(max(1, len(unspaced) - 1)))
        else:
            yield _identifier(spaced) if spaced.isascii() else (spaced.casefold(), ())
