"""Cuts a reviewer's text into stems, and identifiers into their parts."""

import re
from collections.abc import Iterator

# Chinese and Japanese put no spaces between words, so pairs of characters stand in for them.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = f"[{_UNSPACED}]+|[^\\W{_UNSPACED}]+"
_PART = r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+"
_SHORTEST_STEM = 3
_INFLECTIONS = (
    ("ies", "y"),
    ("ied", "y"),
    ("ss", "ss"),
    ("us", "us"),
    ("ing", ""),
    ("ed", ""),
    ("s", ""),
)
_DERIVATIONS = (
    ("ization", "iz"),
    ("ation", "at"),
    ("ction", "ct"),
    ("tion", "t"),
    ("ency", "ent"),
    ("ly", ""),
    ("e", ""),
)


def tokens(text: str) -> Iterator[list[str]]:
    """Each word of `text` as its lower-case parts: `getUserID` is get, user and id."""
    for token in re.findall(_TOKEN, text):
        if token.isascii():
            if parts := re.findall(_PART, token):
                yield [part.lower() for part in parts]
        elif re.match(f"[{_UNSPACED}]", token):
            yield from ([token[at : at + 2]] for at in range(max(1, len(token) - 1)))
        else:
            yield [token.casefold()]


def stem(word: str) -> str:
    """`word` without its English ending: "validates" and "validation" are both "validat"."""
    for endings in (_INFLECTIONS, _DERIVATIONS):
        for ending, replacement in endings:
            if (
                word.endswith(ending)
                and len(word) - len(ending) + len(replacement) >= _SHORTEST_STEM
            ):
                word = word.removesuffix(ending) + replacement
                break
    doubled = len(word) > _SHORTEST_STEM and word[-1] == word[-2] and word[-1].isalpha()
    return word[:-1] if doubled else word
