"""Sentences as clauses, each with its mood and tense."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from sayso.gates.text.languages import (
    Language,
    Lexicon,
    is_in_another_language,
    lexicon,
    main_language,
)
from sayso.gates.text.markdown import Message, Sentence, without_code
from sayso.gates.text.normalize import COUNTED, LINKS, spelled_out
from sayso.gates.text.tokens import Token, tokenize, word_classes

MAX_SENTENCE = 2_000
"""Characters read of one sentence."""
MAX_CLAUSE = 60
"""Tokens in one clause; a longer run of words is cut into several."""

_LANGUAGE_SAMPLE = 800
_MAX_ALTERNATIVES = 5
_UNREAL = frozenset({"if", "maybe", "said"})
_ORDERS = ("order", "to-run")
_OUTCOMES = frozenset({"pass", "fine", "fail", "tick"})

_Part = tuple[str, list[Token]]
"""What joins a clause to the one before, and its tokens."""


class Clause(Struct, frozen=True, gc=False, eq=False):
    """Clauses compare and hash by identity, which makes them cheap keys."""

    sentence: Sentence
    tokens: tuple[Token, ...]
    tags: tuple[str, ...]
    classes: frozenset[str]
    link: str
    """What joins it to the clause before; empty at the start of a sentence."""
    unreal_from: int
    """The tokens from this one on are a condition, a wish, an order, a question or hearsay."""
    earlier: bool
    verb_last: bool

    def has(self, *tags: str) -> bool:
        if not word_classes().issuperset(tags):
            raise ValueError(f"no such word class: {sorted(set(tags) - word_classes())}")
        return not self.classes.isdisjoint(tags)

    def has_trait(self, trait: str, start: int = 0, end: int | None = None) -> bool:
        return any(token.is_(trait) for token in self.tokens[start:end])

    def asserts(self, at: int) -> bool:
        return at < self.unreal_from

    def negates(self, at: int) -> bool:
        scope = self.tags[at + 1 :] if self.verb_last else self.tags[:at]
        trails = any(t.tag == "not" or t.is_("nothing") for t in self.tokens[at + 1 : at + 2])
        return "not" in scope or "none" in scope or trails

    def affirms(self, *tags: str) -> int | None:
        """Where one of `tags` is asserted and not negated."""
        if not self.has(*tags):
            return None
        found = (at for at, tag in enumerate(self.tags) if tag in tags)
        return next((at for at in found if self.asserts(at) and not self.negates(at)), None)

    @property
    def is_a_contrast(self) -> bool:
        """As the second clause of "it is a lock, not a queue"."""
        return self.link == "comma" and self.tags[:2] == ("not", "the")

    def speaks_of_code(self) -> bool:
        """ "No code" leaves the docs open."""
        return self.has_trait("code")

    def unknown(self, start: int = 0, end: int | None = None) -> int:
        """How many words in that range no class covers."""
        return self.tags[start:end].count("word")


def language_of(message: Message) -> Language:
    return main_language(_sample(message))


def has_no_tables(message: Message) -> bool:
    """Whether it is in a language of which only borrowed words can be read."""
    return is_in_another_language(_sample(message))


def _sample(message: Message) -> str:
    prose = " ".join(without_code(sentence.text) for sentence in message.sentences[:20])
    return prose[:_LANGUAGE_SAMPLE]


def read_clauses(message: Message) -> list[Clause]:
    words = lexicon(language_of(message))
    headings = {s.lead or s.heading for s in message.sentences if s.form == "item"}
    plans = {text for text in headings if _opens_plan(text, words)}
    proposal = _proposal_in(message.text)
    return [
        clause
        for each in message.sentences
        for clause in split_clauses(
            each, words, planned=each.start in proposal or _is_planned(each, plans)
        )
    ]


def _proposal_in(text: str) -> range:
    """Where the plan stands that Codex puts to the user in its plan mode."""
    start, end = text.find("<proposed_plan>"), text.rfind("</proposed_plan>")
    return range(start, end) if start >= 0 else range(0)


def _opens_plan(heading: str, words: Lexicon) -> bool:
    last = heading[-200:].rpartition(". ")[2]
    tags = {token.tag for token in tokenize(last, words)}
    return not tags.isdisjoint({"plan", *_UNREAL})


def _is_planned(sentence: Sentence, plans: set[str]) -> bool:
    if sentence.form == "quote" or sentence.text.startswith("[ ]"):
        return True
    if sentence.text.lower().startswith("[x]"):
        return False
    return sentence.form == "item" and (sentence.lead or sentence.heading) in plans


def split_clauses(sentence: Sentence, words: Lexicon, *, planned: bool = False) -> Iterator[Clause]:
    tokens = spelled_out(tokenize(sentence.text[:MAX_SENTENCE], words, sentence.start))
    verb_last = words.language.verb_last
    parts = list(_parts(tokens))
    asks = sentence.text.rstrip("*_) ").endswith(("?", "？"))
    last_turn = max((at for at, (link, _) in enumerate(parts) if link in ("so", "but")), default=0)
    supposed = ordered = denied = earlier = lists_duties = False
    for number, (link, part) in enumerate(parts):
        tags = tuple([token.tag for token in part])
        supposed = (supposed and link != "but") or (lists_duties and link == "colon")
        is_deed = link == "comma" and tags[:2] == ("we", "ran")  # "once it was in, I ran them"
        supposed = supposed and not (is_deed or _ends_purpose(sentence, parts, number))
        is_aim = link == "so" and _joint(sentence, parts, number) == " so "  # "do X so it works"
        ordered = ordered and (link in ("and", "or") or is_aim)
        earlier = earlier and link not in ("but", "so") and "now" not in tags
        unreal_from = _unreal_from(tags, verb_last=verb_last)
        denied = denied and _is_alternative(parts, number)
        is_left_over = number == 1 and parts[0][1][0].tag == "plan" and "still" in tags
        supposed = supposed and not is_left_over  # "remaining work: one test still fails"
        if planned or supposed or ordered or denied or (asks and number >= last_turn):
            unreal_from = 0
        past = earlier or _is_past(tags)
        dated = past or _is_under_before(sentence, part[0], words)
        yield Clause(
            sentence, tuple(part), tags, frozenset(tags), link, unreal_from, dated, verb_last
        )
        supposed = supposed or "if" in tags or "said" in tags or _labels_plan(parts, number)
        ordered = unreal_from < len(tags) and (ordered or tags[0] in _ORDERS or "maybe" in tags)
        lists_duties = "duty" in tags and {"not", "none", "you"}.isdisjoint(tags)
        denied = denied or "not" in tags or "none" in tags
        earlier = past and (earlier or tags[0] == "earlier" or "number" in tags)


def _labels_plan(parts: Sequence[_Part], number: int) -> bool:
    """As "next step:" does. But in "to do: it still fails", a fact follows."""
    if [token.tag for token in parts[number][1]] != ["plan"]:
        return False
    return all(token.tag != "still" for _, part in parts[number + 1 : number + 2] for token in part)


def _joint(sentence: Sentence, parts: Sequence[_Part], number: int) -> str:
    """The text between a clause and the one before."""
    start, end = parts[max(number - 1, 0)][1][-1].end, parts[number][1][0].start
    return sentence.text[start - sentence.start : end - sentence.start]


def _ends_purpose(sentence: Sentence, parts: Sequence[_Part], number: int) -> bool:
    """As the comma does in "I changed it so that cents are kept, and the tests pass"."""
    link, before = parts[max(number - 1, 0)]
    joint = _joint(sentence, parts, number)
    is_purpose = link == "so" and before[0].tag == "if" and " " in before[0].text
    return is_purpose and joint.startswith(", and") and parts[0][1][0].tag not in _UNREAL


def _is_under_before(sentence: Sentence, first: Token, words: Lexicon) -> bool:
    """Whether it stands in a table's column that is headed "Before"."""
    if sentence.form != "row" or not sentence.lead:
        return False
    column = sentence.text.count("|", 0, first.start - sentence.start)
    header = "".join(sentence.lead[:MAX_SENTENCE].split("|")[column : column + 1])
    return _is_earlier_header(header, words.language)


@lru_cache(maxsize=64)
def _is_earlier_header(header: str, language: Language) -> bool:
    return _is_past(tuple(token.tag for token in tokenize(header, lexicon(language))))


def _is_alternative(parts: Sequence[_Part], number: int) -> bool:
    """As in "no lint or type check was run" and "nothing was run, committed or pushed"."""
    for link, part in parts[number : number + _MAX_ALTERNATIVES]:
        if link != "comma" or len(part) > 1:
            return link == "or"
    return False


def _unreal_from(tags: tuple[str, ...], *, verb_last: bool) -> int:
    if "if" in tags or (tags[0] in _ORDERS and not verb_last and len(tags) > 1):
        return 0
    if _UNREAL.isdisjoint(tags):
        return len(tags)
    first = next(at for at, tag in enumerate(tags) if tag in _UNREAL)
    is_embedded = tags[:2] == ("word", "that")  # "proof that they pass must come from CI"
    return 0 if verb_last or is_embedded else first


def _is_past(tags: tuple[str, ...]) -> bool:
    """Not so where the word only describes the subject: "the previously failing test passes"."""
    if "earlier" not in tags or "now" in tags:
        return False
    before, after = tags[: tags.index("earlier")], tags[tags.index("earlier") + 1 :]
    if after[:1] in (("to-commit",), ("to-push",)):
        return False  # "they passed before pushing" is about the code as it is
    if "that" in before and not COUNTED.isdisjoint(before[: before.index("that")]):
        return False  # "it has the error that it had before"
    return not (after[:1] == ("fail",) and not _OUTCOMES.isdisjoint(after[1:]))


def _parts(tokens: Sequence[Token]) -> Iterator[_Part]:
    link = ""
    part: list[Token] = []
    for token in tokens:
        if part and (token.tag in LINKS or len(part) == MAX_CLAUSE):
            yield link, part
            link, part = "comma", []
        if token.tag not in LINKS:
            part.append(token)
        elif link not in ("so", "but") or token.tag == "but":
            link = token.tag
    if part:
        yield link, part
