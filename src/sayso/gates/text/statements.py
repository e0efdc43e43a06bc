"""Phrases, matched over the sentences and clauses that `clauses.py` has read.

The classes of phrases are each language's `phrases.txt`; English is always read too. Negation,
condition and hearsay are no phrases: they are the tags of `words.txt`, as `is_negated`,
`is_supposed` and `is_reported` give them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache

from sayso.gates.text.clauses import MAX_SENTENCE, Clause, language_of, read_clauses
from sayso.gates.text.languages import ENGLISH, LANGUAGES, Language, lexicon, main_language
from sayso.gates.text.markdown import Message, Sentence, split_message
from sayso.gates.text.tokens import Token, tokenize
from sayso.runs.model import Run
from sayso.scan.vocabulary import Vocabulary, Wording, load, unspaced

MAX_SENTENCES = 600
"""Of a longer message, half this many are read from each end."""

_NEGATIONS = ("not", "none")
_ENDINGS = ("ations", "ation", "ings", "ing", "ies", "ied", "ées", "és", "ée", "ed", "es", "ly")


class Passage(Wording):
    """Any piece of text in a known language."""

    def __init__(self, text: str, language: Language, start: int = 0) -> None:
        super().__init__(text, _vocabulary(language))
        self.text = text
        self.language = language
        self.start = start

    def read(self, text: str) -> "Passage":
        """Other text in the same language, such as a piece of this."""
        return Passage(text, self.language)

    @cached_property
    def tokens(self) -> Sequence[Token]:
        return tokenize(self.text, lexicon(self.language), self.start)

    def tagged(self, *tags: str) -> bool:
        """Whether a word of it has one of these classes of `words.txt`."""
        return any(token.tag in tags for token in self.tokens)

    @property
    def is_negated(self) -> bool:
        return self.tagged(*_NEGATIONS)

    @property
    def is_supposed(self) -> bool:
        """Whether it holds a condition, a wish or a forecast."""
        return self.tagged("if", "maybe")

    @property
    def is_reported(self) -> bool:
        """Whether it holds hearsay or an example."""
        return self.tagged("said")

    @cached_property
    def affirmed(self) -> "Passage":
        """The same with its words of negation left out."""
        with_meaning = {token.start for token in self.tokens if token.tag not in _NEGATIONS}
        negations = [token for token in self.tokens if token.start not in with_meaning]
        return self.read(_blanked(self.text, self.start, negations, " ")) if negations else self

    def stems(self, folded: str | None = None) -> list[str]:
        """What it is about, or what this piece of its `folded` is."""
        return stems(self.folded if folded is None else folded, self.vocabulary)


class Part(Passage):
    """One clause of a sentence, without what stands in quotation marks."""

    def __init__(self, statement: "Statement", clause: Clause) -> None:
        start = min(token.start for token in clause.tokens)
        end = max(token.end for token in clause.tokens)
        text = statement.text[start - statement.start : end - statement.start]
        quotes = (token for token in clause.tokens if token.tag == "quote")
        super().__init__(_blanked(text, start, quotes, "q"), statement.language, start)
        self.statement = statement
        self.clause = clause
        self.tokens = clause.tokens

    @property
    def is_stated(self) -> bool:
        return _is_stated(self.clause)

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


class Statement(Passage):
    """One sentence."""

    def __init__(self, sentence: Sentence, clauses: Sequence[Clause], language: Language) -> None:
        super().__init__(sentence.text[:MAX_SENTENCE], language, sentence.start)
        self.sentence = sentence
        self.clauses = clauses
        self.tokens = [token for clause in clauses for token in clause.tokens]

    @cached_property
    def parts(self) -> list[Part]:
        return [Part(self, clause) for clause in self.clauses]

    @cached_property
    def stated_parts(self) -> list[Part]:
        """Those said as facts. In "it is off, so you should see no logs", the first."""
        parts = self.parts
        if self.is_order:  # only its reason is a fact
            parts = [part for part in parts[1:] if part.clause.link == "so"]
        return [part for part in parts if part.is_stated]

    @property
    def is_asserted(self) -> bool:
        """Whether all of it is said as a fact: no question, order, condition, plan or quotation."""
        return all(map(_is_stated, self.clauses)) and not self.is_order

    @property
    def is_order(self) -> bool:
        """In "Build failed" and "Test run: green" the first word is no verb."""
        if self.sentence.form == "row" or not self.opens_with("imperative"):
            return False
        if any(map(unspaced, self.words[1:2])):  # a borrowed noun, with its particle
            return False
        return self.vocabulary.words("follows-subject").isdisjoint(self.words[1:3])

    @property
    def is_question(self) -> bool:
        return "?" in self.words or self.words[:2] == ["do", "you"]

    @property
    def frame(self) -> Passage:
        """Its heading, and the line that opens its list."""
        return _frame(self.sentence.heading, self.sentence.lead, self.language)

    def framed_by(self, *classes: str) -> bool:
        return self.frame.has(*classes)


def read_statements(message: Message, clauses: Iterable[Clause]) -> tuple[Statement, ...]:
    sentences = message.sentences
    if len(sentences) > MAX_SENTENCES:
        sentences = sentences[: MAX_SENTENCES // 2] + sentences[-MAX_SENTENCES // 2 :]
    by_start = defaultdict(list)
    for clause in clauses:
        by_start[clause.sentence.start].append(clause)
    language = language_of(message)
    return tuple(Statement(each, by_start[each.start], language) for each in sentences)


def statements_in(text: str) -> tuple[Statement, ...]:
    """The sentences of a text other than the final message, such as the request."""
    message = split_message(text)
    return read_statements(message, read_clauses(message))


def read_text(text: str) -> Passage:
    return Passage(text, main_language(text))


def has_history(run: Run) -> bool:
    """Whether earlier messages, which a run does not hold, may have named things."""
    has_unmarked_turns = run.request is None and "\n\n" in run.goal.strip()
    return bool(run.turn_start) or run.partial_history or has_unmarked_turns


def _blanked(text: str, start: int, tokens: Iterable[Token], filler: str) -> str:
    """`text`, which stands at `start`, with each of these tokens as `filler` and spaces."""
    for token in tokens:
        blank = filler.center(token.end - token.start)
        text = text[: token.start - start] + blank + text[token.end - start :]
    return text


def _is_stated(clause: Clause) -> bool:
    """Whether all of it is said as a fact. That something is needed is a fact too."""
    unreal = clause.tags[clause.unreal_from :]
    if clause.verb_last and not clause.has("if", "said"):
        return not unreal or unreal.count("maybe") == unreal.count("duty") > 0
    return not unreal or unreal[:2] == ("maybe", "duty")


@cache
def _vocabulary(language: Language) -> Vocabulary:
    """A few words of French are hard to tell from Spanish, so one script's phrases go together."""
    kin = [each for each in LANGUAGES if each.script == language.script]
    languages = [ENGLISH] if language == ENGLISH else [ENGLISH, *kin]
    return load(*dict.fromkeys(each.phrases for each in languages))


@lru_cache(maxsize=64)
def _frame(heading: str, lead: str, language: Language) -> Passage:
    return Passage(f"{heading[:MAX_SENTENCE]} ; {lead[:MAX_SENTENCE]}", language)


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
