"""Text as tokens, each tagged with the class of its word. `data/en.txt` explains the classes."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.gates.language import Lexicon

_LETTER = "A-Za-z0-9_À-ÖØ-öø-ɏ"
_PIECE = (
    r"(?P<code>`[^`]+`)"
    r"|(?P<quote>\"[^\"]{1,300}\"|“[^“”]{1,300}”|«[^«»]{1,300}»|「[^「」]{1,300}」)"
    r"|(?P<link>\]\([^()\s]{1,500}\)|https?://[!-~]+|\[[xX]\])"
    r"|(?P<number>(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?![A-Za-z0-9_À-ÿ]|[.:-][A-Za-z0-9]))"
    r"|(?P<elided>(?i:[cdjlmnst]|qu)')"
    rf"|(?P<word>[#.]?[{_LETTER}]+(?:(?:[-./']|::|:(?=\d))[{_LETTER}]+)*(?:\(\))?)"
    r"|[^\s*\[\]~\ufe0f]"
)
_MARKS = {
    **dict.fromkeys(",，、+&/·•", "comma"),
    **dict.fromkeys(":：|—–-→=(（", "colon"),
    **dict.fromkeys(")）", "close"),
    **dict.fromkeys(";；", "so"),
    **dict.fromkeys("%％", "percent"),
}


class Token(Struct, frozen=True, gc=False):
    tag: str
    """A class of the lexicon, or: word (unknown), name, code, quote, number, or a mark's."""
    text: str
    start: int
    end: int
    value: int = 0


def tokenize(text: str, lexicon: Lexicon, offset: int = 0) -> list[Token]:
    spelled = text.replace("’", "'").translate(lexicon.spelling)
    pieces = [found for found in re.finditer(_PIECE, spelled) if found.lastgroup != "link"]
    keys = tuple(piece[0].lower() for piece in pieces)
    tokens: list[Token] = []
    at = 0
    while at < len(pieces):
        length, tags = _longest_phrase(keys, at, lexicon)
        start, end = pieces[at].start(), pieces[at + length - 1].end()
        for token in _tagged(text[start:end], offset + start, tags, pieces[at].lastgroup, lexicon):
            if _continues_word(tokens, token):
                first = tokens.pop()
                token = Token("word", first.text + token.text, first.start, token.end)
            tokens.append(token)
        at += length
    return tokens


def _longest_phrase(
    keys: tuple[str, ...], at: int, lexicon: Lexicon
) -> tuple[int, tuple[str, ...]]:
    for length in range(min(lexicon.longest.get(keys[at], 0), len(keys) - at), 0, -1):
        if tags := lexicon.tags.get(keys[at : at + length]):
            return length, tags
    return 1, ()


def _tagged(
    text: str, start: int, tags: tuple[str, ...], shape: str | None, lexicon: Lexicon
) -> Iterator[Token]:
    end = start + len(text)
    for tag in tags:
        yield (
            Token("number", text, start, end, int(tag))
            if tag.isdigit()
            else Token(tag, text, start, end)
        )
    if tags:
        return
    if shape == "number":
        yield Token("number", text, start, end, int(text.replace(",", "")))
    elif shape in ("code", "quote"):
        yield Token(shape, text[1:-1].strip(), start, end)
    elif shape == "word":
        yield from _word(text, start, lexicon)
    elif text in _MARKS:
        yield Token(_MARKS[text], text, start, end)
    elif text.isalpha():
        yield Token("word", text, start, end)


def _word(text: str, start: int, lexicon: Lexicon) -> list[Token]:
    end = start + len(text)
    if "/" in text and all((part,) in lexicon.tags for part in text.lower().split("/")):
        listed = tokenize(text.replace("/", ","), lexicon, start)  # "build/vet/tests"
        return listed if text.lower() != "pass/fail" else [Token("word", text, start, end)]
    if text.endswith(("'s", "’s")) and (text[:-2].lower(),) in lexicon.tags:
        return [*tokenize(text[:-2], lexicon, start), Token("glue", text[-2:], end - 2, end)]
    if text.replace("-", "").replace("'", "").isalpha():
        return [Token("glue" if text.endswith(("ly", "mente")) else "word", text, start, end)]
    return [Token("name", text, start, end)]


def _continues_word(tokens: list[Token], token: Token) -> bool:
    """Unknown characters of a script without spaces make one word, of a plausible length."""
    if token.tag != "word" or not tokens or token.text < "\u3000":
        return False
    last = tokens[-1]
    joins = last.tag == "word" and last.end == token.start and last.text > "\u3000"
    return joins and len(last.text) < 4
