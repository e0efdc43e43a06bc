"""Whether a string was drawn at random, as a credential is, or typed by a person."""

import re
from itertools import pairwise

_DUMMY_WORDS = (
    *("example", "sample", "dummy", "fake", "mock", "placeholder", "redacted", "masked"),
    *("your", "changeme", "change_me", "change-me", "replace", "insert", "xxxxx", "notreal"),
)
_DUMMY_MARKS = ("...", "…", "***")
_WORD = r"[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{2,}(?![a-z0-9])"
_VOWELS = frozenset("aeiouyAEIOUY")


def is_dummy(value: str) -> bool:
    """Whether `value` says that it is an example, counts upwards or repeats itself."""
    # Only as people write the words: a long random key holds "fAkE" now and then.
    spellings = (form for word in _DUMMY_WORDS for form in (word, word.upper(), word.title()))
    if any(form in value for form in spellings) or any(mark in value for mark in _DUMMY_MARKS):
        return True
    in_order = sum(0 <= ord(second) - ord(first) <= 1 for first, second in pairwise(value))
    return in_order > 0.6 * len(value) or len(set(value)) < min(6, len(value) // 2)


def looks_random(value: str) -> bool:
    """Whether `value` mixes kinds of character and is not mostly made of words."""
    kinds = sum(any(map(test, value)) for test in (str.islower, str.isupper, str.isdigit))
    if kinds < 2:
        return False
    if re.fullmatch(r"[0-9a-fA-F-]{16,}", value):
        return True
    in_words = sum(len(word) for word in re.findall(_WORD, value) if _can_be_said(word))
    return in_words < 0.65 * sum(map(str.isalnum, value))


def _can_be_said(word: str) -> bool:
    return word.isupper() or 5 * sum(letter in _VOWELS for letter in word) >= len(word) - 1
