"""The message as classes of words, in the languages that it is written in.

Each language is one file here, in the format of `scan.vocabulary`. English is always read too.
"""

import os
from functools import lru_cache

from sayso.gates.message import Message, Sentence
from sayso.runs.model import Run
from sayso.scan.vocabulary import Vocabulary, Wording, load, unspaced

MAX_SENTENCES = 600
"""Of a longer message, half this many are read from each end."""
MAX_SENTENCE = 2_000
"""Characters read of one sentence."""

_FOLDER = os.path.dirname(__file__)
_SCRIPTS = {"ko": ("\uac00", "\ud7a3"), "ja": ("\u3041", "\u30ff"), "zh": ("\u4e00", "\u9fff")}
_COMMON_WORDS = {
    "fr": "le la les de un en des du est sont et une dans pour pas avec sur je vous puis à ce au",
    "es": "el la de un en los las del es son y una con para por está están se lo al su tu pero",
}
_ENDINGS = ("ations", "ation", "ings", "ing", "ies", "ied", "ées", "és", "ée", "ed", "es", "ly")


class Statement(Wording):
    """One sentence of the message."""

    __slots__ = ("sentence",)

    def __init__(self, sentence: Sentence, vocabulary: Vocabulary) -> None:
        super().__init__(sentence.text[:MAX_SENTENCE], vocabulary)
        self.sentence = sentence

    def framed_by(self, *classes: str) -> bool:
        """Whether its heading or the line that opens its list holds one of these classes."""
        frame = f"{self.sentence.heading} ; {self.sentence.lead}"
        return Wording(frame, self.vocabulary).has(*classes)


def has_history(run: Run) -> bool:
    """Whether earlier messages, which a run does not hold, may have named things."""
    return bool(run.turn_start) or (run.request is None and "\n\n" in run.goal.strip())


@lru_cache(maxsize=8)
def languages_of(text: str) -> list[str]:
    sample = text[:3000]
    words = set(sample.lower().split())
    found = [
        language
        for language, common in _COMMON_WORDS.items()
        if len(words.intersection(common.split()))
        >= (2 if sample.isascii() and len(words) > 20 else 1)
    ]
    if not sample.isascii():
        letters = [char for char in set(sample) if char > "\u3040"]
        scripts = (n for n, (a, z) in _SCRIPTS.items() if any(a <= char <= z for char in letters))
        if script := next(scripts, None):
            found.append(script)
        elif not found and any(char in sample for char in "éèàóíñá¿"):
            found += _COMMON_WORDS
    return found


def vocabulary_of(text: str) -> Vocabulary:
    return load(*(f"{_FOLDER}/{language}.txt" for language in ["en", *languages_of(text)]))


def read_text(text: str) -> Wording:
    return Wording(text, vocabulary_of(text))


@lru_cache(maxsize=4)
def statements_of(message: Message) -> tuple[Statement, ...]:
    """Kept for a moment, since four gates ask for the same message in turn."""
    sentences = message.sentences
    if len(sentences) > MAX_SENTENCES:
        sentences = sentences[: MAX_SENTENCES // 2] + sentences[-MAX_SENTENCES // 2 :]
    vocabulary = vocabulary_of(message.text)
    return tuple(Statement(sentence, vocabulary) for sentence in sentences)


def stems(folded: str, vocabulary: Vocabulary) -> list[str]:
    """What folded text is about: its words without the small ones and without their endings."""
    small = vocabulary.words("small")
    found = []
    for word in folded.split():
        if word in small:
            continue
        if unspaced(word):
            found += [part for part in _unspaced_stems(word) if part not in small]
        elif word[0].isalnum() or word[0] == "_":
            found.append(stem(word))
    return found


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    if len(word) < 3 or not word.isalpha():
        return word
    ending = next((end for end in _ENDINGS if word.endswith(end) and len(word) > len(end) + 2), "")
    root = word.removesuffix(ending) if ending else word.removesuffix("s")
    if ending and root[-1] == root[-2]:
        root = root[:-1]
    return root.rstrip("eéy")[:7] or root


def _unspaced_stems(word: str) -> list[str]:
    """Korean words without their particles; each Chinese character; Japanese loan words."""
    if word[0] >= "\uac00":
        return [word[:2] if len(word) > 2 else word.rstrip("은는이가을를의에도와과") or word]
    loans = "".join(char if "\u30a1" <= char <= "\u30fc" else " " for char in word).split()
    return [*loans, *(char for char in word if char >= "\u4e00")]
