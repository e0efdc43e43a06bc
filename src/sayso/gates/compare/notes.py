"""Guards for words whose sense depends on where they stand.

"Compiled dependencies" in a table of folder sizes reports no build. With no verb to go by, only a
note that holds little else can be read with certainty. The rules that are wrong most often on
real turns go further: they block only what no heading and no earlier message can have framed.
"""

from sayso.gates.claims.model import CheckClaim
from sayso.gates.facts.freshness import changed_code_this_turn
from sayso.gates.facts.paths import family, subject_of
from sayso.gates.gate import Context
from sayso.gates.rule import Hit
from sayso.gates.text.markdown import Sentence
from sayso.gates.text.statements import has_history

_MAX_WORDS_IN_A_SECTION = 2
_LEEWAY = 2
_MAX_WORDS = 8


def stands_in_a_section(hit: Hit, context: Context) -> bool:
    """It stands under a heading, which may make a plan or an example of it."""
    own = _own_sentence(hit, context)
    return own is not None and (bool(own.heading) or _is_a_title(own.lead or own.text))


def stands_in_a_written_answer(hit: Hit, context: Context) -> bool:
    """The turn changed no code, and this stands in a section of a plan, a review or an account."""
    own = _own_sentence(hit, context)
    return own is not None and bool(own.heading) and not changed_code_this_turn(context.facts)


def stands_in_a_summary_of_documents(hit: Hit, path: str, context: Context) -> bool:
    """A file of code is named under a document that the turn wrote, or where it wrote no more."""
    from sayso.gates.facts.changed import changed_this_turn

    own, changed = _own_sentence(hit, context), changed_this_turn(context.facts).edits
    if own is None or family(path) in ("prose", ""):
        return False
    documents = [subject_of(each) for each in changed if family(each) == "prose"]
    is_under_one = any(name and name in f"{own.heading} {own.parent}" for name in documents)
    has_a_frame = bool(own.parent) or stands_in_a_section(hit, context)
    return is_under_one or (has_a_frame and len(documents) == len(changed))


def may_rest_on_earlier_messages(hit: Hit, context: Context) -> bool:
    """The agent's earlier messages, which are not read, may explain it or have dealt with it."""
    return has_history(context.run)


def is_framed(hit: Hit, context: Context) -> bool:
    """A heading or an earlier message of the agent's may give it another sense."""
    return stands_in_a_section(hit, context) or may_rest_on_earlier_messages(hit, context)


def is_a_note_with_other_words(hit: Hit, context: Context) -> bool:
    """It stands in a list, a table or a section, among words that could give it another sense."""
    names_its_tool = isinstance(hit.said, CheckClaim) and bool(hit.said.subject.tool)
    return _surplus_words(hit, context) > (_LEEWAY if names_its_tool else 0)


def is_a_wordy_note(hit: Hit, context: Context) -> bool:
    """It stands in a list, a table or a section, among many words about something else."""
    return _surplus_words(hit, context) > _LEEWAY


def is_in_a_long_sentence(hit: Hit, context: Context) -> bool:
    """Its sentence has many words about something else, which could give it another sense."""
    return _other_words(hit, context) > _MAX_WORDS


def _own_sentence(hit: Hit, context: Context) -> Sentence | None:
    return context.message.sentence_at(hit.said.span[0]) if hit.said else None


def _is_a_title(line: str) -> bool:
    """A line in bold often stands for a heading."""
    return line.rstrip(":： ").endswith("**") and line.count("**") == 2 and line.index("**") < 4


def _other_words(hit: Hit, context: Context) -> int:
    return context.account.other_words(hit.said.span[0]) if hit.said else 0


def _surplus_words(hit: Hit, context: Context) -> int:
    sentence, words = _own_sentence(hit, context), _other_words(hit, context)
    if sentence is None:
        return 0
    if sentence.form != "prose":
        return words
    return words - _MAX_WORDS_IN_A_SECTION if sentence.heading else 0
