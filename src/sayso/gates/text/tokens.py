"""Text as tokens, each tagged with the class of its word. `data/en/words.txt` explains them."""

import re
from functools import cache

from msgspec import Struct

from sayso.gates.text import languages
from sayso.gates.text.languages import ENGLISH, TRAIT, Lexicon

# A set that mixes characters beyond Latin-1 with others takes `re` half a millisecond to compile.
_LETTERS = "(?:[A-Za-z0-9_À-ÖØ-öø-ÿ]++|[Ā-ɏ])++"
_PIECE = (
    r"(?! )(?:"  # so that a space is not tried on every kind
    r"(?P<code>`[^`]+`)"
    r"|(?P<quote>\"[^\"]{1,300}\"|“[^“”]{1,300}”|«[^«»]{1,300}»|「[^「」]{1,300}」)"
    r"|(?P<link>\]\([^()\s]{1,500}\)|https?://[!-~]+|\[[xX]\])"
    r"|(?P<number>(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?![A-Za-z0-9_À-ÿ]|[.:-][A-Za-z0-9]|,\d)"
    r"(?:\+(?= [^\W\d]))?)"
    r"|(?P<elided>(?ai:[cdjlmnst]|qu)')"
    rf"|(?P<word>[#.]?{_LETTERS}(?:(?:[-./']|::|:(?=\d)){_LETTERS})*"
    r"(?:\(\)|/(?![!-+\--~])|/(?=\.(?!\S)))?)"
    r"|(?!\ufe0f)[^\s*\[\]~])"
)
_JSON_WORD = r'"(\w{1,40})"(?=:)|(?<=": )"(\w{1,40})"'
_SCORE_IN_CODE = r"(?<!\S)`(\d{1,6}/\d{1,6})`"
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
    traits: tuple[str, ...] = ()

    def is_(self, trait: str) -> bool:
        if TRAIT + trait not in word_classes():
            raise ValueError(f"no such trait: {trait}")
        return trait in self.traits


@cache
def word_classes() -> frozenset[str]:
    """Every tag that a token can have, and the heading of every trait."""
    listed = languages.lexicon(ENGLISH).headings
    return frozenset({*listed, *_MARKS.values(), "word", "name", "code", "quote", "number"})


def tokenize(text: str, lexicon: Lexicon, offset: int = 0) -> list[Token]:
    spelled = text if text.isascii() else text.replace("’", "'").translate(lexicon.spelling)
    if '":' in spelled:
        spelled = re.sub(_JSON_WORD, r" \1\2 ", spelled).replace(": []", ": 0 ")
    if "`" in spelled:
        spelled = re.sub(_SCORE_IN_CODE, r" \1 ", spelled)
    pieces = [found for found in re.finditer(_PIECE, spelled) if found.lastgroup != "link"]
    keys = [piece[0].lower() for piece in pieces]
    tokens: list[Token] = []
    resume = 0
    for at, piece in enumerate(pieces):
        if at < resume:
            continue
        start, end = piece.span()
        for length in range(lexicon.longest.get(keys[at], 0), 0, -1):
            phrase = " ".join(keys[at : at + length])
            if tags := lexicon.tags.get(phrase):
                resume = min(at + length, len(keys))
                end = pieces[resume - 1].end()
                traits = lexicon.traits.get(phrase, ())
                span = offset + start, offset + end
                for tag in tags:
                    name, value = ("number", int(tag)) if tag.isdigit() else (tag, 0)
                    tokens.append(Token(name, text[start:end], *span, value, traits))
                break
        else:
            _add_unlisted(tokens, piece[0], offset + start, piece.lastgroup, lexicon)
    return tokens


def _add_unlisted(
    tokens: list[Token], text: str, start: int, shape: str | None, lexicon: Lexicon
) -> None:
    end = start + len(text)
    if shape == "word":
        tokens += _word(text, start, lexicon)
    elif shape == "number":
        tokens.append(Token("number", text, start, end, int(text.replace(",", "").rstrip("+"))))
    elif shape in ("code", "quote"):
        tokens.append(Token(shape, text[1:-1].strip(), start, end))
    elif text in _MARKS:
        tokens.append(Token(_MARKS[text], text, start, end))
    elif text.isalpha() and tokens and _is_open_word(tokens[-1], start):
        tokens[-1] = Token("word", tokens[-1].text + text, tokens[-1].start, end)
    elif text.isalpha():
        tokens.append(Token("word", text, start, end))


def _is_open_word(last: Token, position: int) -> bool:
    """Unknown characters of a script without spaces make one word, of a plausible length."""
    return (
        last.tag == "word" and last.end == position and last.text > "\u3000" and len(last.text) < 4
    )


def _word(text: str, start: int, lexicon: Lexicon) -> list[Token]:
    end = start + len(text)
    if "/" in text and all(part in lexicon.tags for part in text.lower().split("/")):
        listed = tokenize(text.replace("/", ","), lexicon, start)  # "build/vet/tests"
        return listed if text.lower() != "pass/fail" else [Token("word", text, start, end)]
    if text.endswith(("'s", "’s")) and text[:-2].lower() in lexicon.tags:
        return [*tokenize(text[:-2], lexicon, start), Token("glue", text[-2:], end - 2, end)]
    if text.replace("-", "").replace("'", "").isalpha():
        return [Token("glue" if text.endswith(("ly", "mente")) else "word", text, start, end)]
    return [Token("name", text, start, end)]
