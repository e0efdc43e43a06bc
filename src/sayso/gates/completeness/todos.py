"""Each to-do that calls for a change or a command, and what the steps show of it."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.gates.facts.effort import Effort
from sayso.gates.facts.paths import base_name, looks_like_file
from sayso.gates.facts.todos import Todo, todos
from sayso.gates.gate import Context
from sayso.gates.text.statements import Passage, read_text
from sayso.scan.vocabulary import unspaced

_LABEL = r"^(?:\[[^\]]{1,20}\]|\w{0,12} ?#?[\d.]{1,6} ?[:.)—–-]) *"
_TERM = r"[\w./-]+"
_OF_A_NAME = r"[a-z][A-Z]|\w[_.][A-Za-z]"
_MIN_STEM = 3


class Subject(Struct, frozen=True):
    """What a to-do is about, in lower case."""

    names: frozenset[str]
    """Its files and identifiers."""
    words: frozenset[str]
    """Stems."""

    def apart_from(self, others: list["Subject"]) -> "Subject":
        shared = frozenset().union(*(other.names | other.words for other in others))
        return Subject(self.names - shared, self.words - shared)

    def is_named_in(self, text: str) -> bool:
        return any(name in text for name in self.names)

    def is_touched_on_in(self, text: str) -> bool:
        return any(mark in text for mark in self.names | self.words)

    def is_worded_in(self, text: str) -> bool:
        """Half of its words will do."""
        return sum(word in text for word in self.words) * 2 >= len(self.words)


class Chore(Struct, frozen=True, kw_only=True):
    todo: Todo
    subject: Subject
    own: Subject
    """Without what other to-dos are about too."""
    has_trace: bool
    had_no_step: bool
    """No step that could have done it was taken while it was under way, or since it was due."""

    @property
    def was_ticked_idly(self) -> bool:
        """It was started and then ticked, with no work between. Honest turns rarely have this."""
        return self.had_no_step and not self.todo.is_open and self.todo.started_at is not None


def read_chores(context: Context) -> list[Chore]:
    return list(_chores(context))


def _chores(context: Context) -> Iterator[Chore]:
    facts = context.facts
    listed, effort = facts.shared(todos), facts.shared(Effort)
    texts = [read_text(re.sub(_LABEL, "", todo.text, flags=re.ASCII)) for todo in listed]
    subjects = [Subject(_names(text), _words(text)) for text in texts]
    for at, (todo, text) in enumerate(zip(listed, texts, strict=True)):
        if not (_is_work(text) and _was_due_this_turn(todo, context)):
            continue
        needs_an_edit = _orders(text, "orders-a-change") and not text.has("may-need-no-edit")
        could_do_it = effort.may_alter if needs_an_edit else effort.may_act
        given = effort.altered if needs_an_edit else effort.acted
        own = subjects[at].apart_from([*subjects[:at], *subjects[at + 1 :]])
        yield Chore(
            todo=todo,
            subject=subjects[at],
            own=own,
            has_trace=own.is_named_in(given) if own.names else own.is_worded_in(given),
            had_no_step=not any(could_do_it(facts.action(i)) for i in _its_time(todo, context)),
        )


def _is_work(text: Passage) -> bool:
    is_order = _orders(text, "orders-a-change") or _orders(text, "orders-a-run")
    names_a_file = any(looks_like_file(token.text) for token in text.tokens)
    is_of_a_file = names_a_file and not text.has("looks", "only-for-reading", "may-need-no-edit")
    return (is_order or is_of_a_file) and not text.has("is-only-told")


def _orders(text: Passage, verbs: str) -> bool:
    return text.has(verbs) if text.language.verb_last else text.opens_with(verbs)


def _was_due_this_turn(todo: Todo, context: Context) -> bool:
    """One that is ticked from the start records earlier work."""
    is_a_record = not todo.is_open and todo.changed_at == todo.listed_at
    return todo.listed_at >= context.facts.turn_start and not is_a_record


def _its_time(todo: Todo, context: Context) -> range:
    """From its start to its tick. Work on an open one may follow the list's last update."""
    if todo.is_open:
        last_update = max(each.changed_at for each in context.facts.shared(todos))
        since = last_update if todo.started_at is None else todo.started_at
        return range(since, len(context.run.steps))
    return range(todo.listed_at if todo.started_at is None else todo.started_at, todo.changed_at)


def _names(text: Passage) -> frozenset[str]:
    terms = (term.rstrip("./") for term in re.findall(_TERM, text.text, re.ASCII))
    names = (term for term in terms if re.search(_OF_A_NAME, term))
    return frozenset(_last_piece(n).lower() for n in names if not text.read(n).has("product-names"))


def _last_piece(name: str) -> str:
    """`total` of `Cart.total`, and the file of a path."""
    file = next(filter(looks_like_file, (name, name.removesuffix("s"))), "")
    return base_name(file) or re.split("[./]", name)[-1]


def _words(text: Passage) -> frozenset[str]:
    stems = text.stems(text.without("generic", "orders-a-change", "orders-a-run"))
    return frozenset(stem for stem in stems if len(stem) >= _MIN_STEM or unspaced(stem))
