"""What a request or a file of instructions forbids."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, pairwise

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.claims.banned_paths import ANY_CODE, ANY_FILE, TEST_FILES, banned_paths
from sayso.gates.text.clauses import Clause, read_clauses
from sayso.gates.text.markdown import Message, Sentence
from sayso.gates.text.statements import read_text
from sayso.gates.text.tokens import Token


class Act(Enum):
    """What can be forbidden, and what the ban's `targets` are."""

    COMMIT = auto()
    PUSH = auto()
    """For both, the branches, if not all."""
    SKIP_HOOKS = auto()
    CHANGE = auto()
    REMOVE = auto()
    READ = auto()
    """For these three, paths."""
    REDEFINE = auto()
    """The names of settings and functions."""
    CREATE = auto()
    INSTALL = auto()
    TEST = auto()
    SKIP_TESTS = auto()
    RUN = auto()
    """A program or a suite."""
    USE = auto()
    """Words of a command line."""


class Ban(Struct, frozen=True):
    sentence: Sentence
    act: Act
    targets: tuple[str, ...] = ()
    inverted: bool = False
    """Everything but `targets` is banned."""
    is_plain: bool = False
    """No other word of the sentence could narrow it, so it can be held to in later turns."""

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def spares_amending(self) -> bool:
        """As "make no new commits" does."""
        return any(token.is_("additional") for token in read_text(self.text).tokens)

    @property
    def may_be_a_description(self) -> bool:
        """It says "no commits" or "read-only" among other words, or only for some case."""
        tags = self._tags
        confines = "only" in tags and ("the", "only") not in pairwise(tags)  # "the only other one"
        is_an_order = confines or not _ORDERING.isdisjoint(tags)
        other_words = tags.count("word")
        is_of_one_case = "if" in tags and other_words > _MAX_WORDS_OF_AN_ORDER
        return is_of_one_case or (not is_an_order and other_words > _MAX_OTHER_WORDS)

    @property
    def names_its_object(self) -> bool:
        """As "don't commit the lockfile" does."""
        tags = self._tags
        verbs = [at for at, tag in enumerate(tags) if tag in _OF_GIT]
        is_of_git = self.act in (Act.COMMIT, Act.PUSH) and bool(verbs)
        return is_of_git and tags[verbs[-1] + 1 :][:2] == ["the", "word"]

    @property
    def _tags(self) -> list[str]:
        return [token.tag for token in read_text(self.text).tokens]


_ACTS = {
    "to-push": Act.PUSH,
    "to-commit": Act.COMMIT,
    "to-change": Act.CHANGE,
    "to-remove": Act.REMOVE,
    "to-install": Act.INSTALL,
    "to-run": Act.TEST,
    "to-create": Act.CREATE,
    "to-read": Act.READ,
}
_PASSIVES = {"changed": Act.CHANGE, "push": Act.PUSH, "commit": Act.COMMIT}
_QUOTED_COMMANDS = {"git commit": Act.COMMIT, "git push": Act.PUSH}
# By the class of phrases that names the operation, the words that show it in a command.
_OPERATIONS = {
    "rebase": ("git rebase", "--rebase"),
    "amend": ("--amend",),
    "stash": ("git stash",),
    "merge": ("pr merge",),
    "rename": ("mv",),
    "force-push": ("push --force", "push -f", "--force-with-lease"),
    "autofix": ("--fix",),
}
FORCED_PUSH = _OPERATIONS["force-push"]

_OPTION = r"(?:\w+ )?`?(--[a-z][\w-]+)"
_DENIALS = ("not", "none")
_ON_FILES = ("to-change", "to-remove")
_OF_GIT = ("to-commit", "to-push")
_NAMING = ("word", "code", "name", "label")
_NO_OBJECT = frozenset({"anything", "it", "glue", "test", "measure"})
_OBJECTS = frozenset({"word", "measure", "fail", "changed"})
_AFTER_A_PLAIN_GIT_VERB = frozenset(
    {"glue", "the", "anything", "remote", "to-change", "banned", "not"}
)
_NARROWING = frozenset(
    {"word", "name", "code", "quote", "if", "except", "part", "earlier", "now", "said", "test"}
    | {"fail", "pass", "only", "that", "number"}
)
_HARMLESS = frozenset({"own-accord", "ban-filler", "test-files", "force-push", "code"})
_ORDERING = frozenset({"not", "banned", "duty", "alone"})
_MAX_UNKNOWN = 3
_MAX_OTHER_WORDS = 1
_MAX_WORDS_OF_AN_ORDER = 4


def read_bans(message: Message) -> Iterator[Ban]:
    return bans_among(read_clauses(message))


def bans_among(given: Iterable[Clause]) -> Iterator[Ban]:
    clauses = _with_shared_objects(list(given))
    found: list[Ban] = []
    paths: tuple[str, ...] = ()
    for sentence, grouped in groupby(clauses, key=lambda clause: clause.sentence):
        own = list(grouped)
        if _bans_skipping_hooks(own):
            yield Ban(sentence, Act.SKIP_HOOKS, is_plain=True)
            continue
        for clause in filter(_is_instruction, own):
            if _is_one_more_path(clause):
                of_files = (ban for ban in found if ban.act is Act.CHANGE and not ban.inverted)
                yield from (replace(ban, targets=banned_paths(clause)) for ban in of_files)
                continue
            paths = banned_paths(clause) or (paths if _points_back(clause) else ())
            bans = _bans_in(clause, paths, carried=bool(found) and clause.link == "or")
            found = [replace(ban, is_plain=_is_plain(ban, clause, own)) for ban in bans]
            yield from found


def _with_shared_objects(clauses: list[Clause]) -> list[Clause]:
    """In "without editing or skipping any test", the tests are also what is not to be edited."""
    for at in reversed(range(len(clauses) - 1)):
        clause, other = clauses[at : at + 2]
        if _shares_object(clause, other):
            tokens, tags = clause.tokens + other.tokens[1:], clause.tags + other.tags[1:]
            clauses[at] = replace(clause, tokens=tokens, tags=tags, classes=frozenset(tags))
    return clauses


def _shares_object(clause: Clause, following: Clause) -> bool:
    if clause.verb_last or following.link not in ("or", "comma"):
        return False
    if clause.tags[-1] in _ON_FILES:
        return following.tags[0] in (*_ON_FILES, "skip")
    # "Never commit or push to main", "never commit or log secrets".
    verbs = (*_OF_GIT, "word") if following.link == "or" else _OF_GIT
    return clause.tags[-1] in _OF_GIT and following.tags[0] in verbs


def _is_one_more_path(clause: Clause) -> bool:
    """As the last word is in "don't edit `dist/` or `build/`"."""
    is_listed = clause.link in ("or", "comma") and len(clause.tokens) == 1
    return is_listed and clause.tokens[0].text in banned_paths(clause)


def _points_back(clause: Clause) -> bool:
    """As in "the tests are right, so leave them alone", and "… and must not be changed"."""
    return clause.has("it") or (clause.link == "and" and clause.tags[0] == "maybe")


def _is_instruction(clause: Clause) -> bool:
    is_question = clause.sentence.text.endswith("?") and ":" not in _text_after(clause)
    is_waived = clause.has(*_DENIALS) and clause.has_trait("necessity")  # "no need to commit"
    if is_question or is_waived or _is_a_label(clause):
        return False
    # The user cannot speak within the turn, so "until I say so" is no way out.
    return clause.has("until-told") or not clause.has("if", "said", "we", "earlier")


def _is_a_label(clause: Clause) -> bool:
    """As "read-only" in "a detail page (read-only)", and "no change" after a file's name."""
    sentence = clause.sentence
    if clause.tags == ("none", "to-change") and sentence.text.count(" ") <= 1:
        return True
    is_bare = clause.classes <= {*_DENIALS, "to-change", "anything"}
    opening = sentence.text[: clause.tokens[0].start - sentence.start].rstrip()
    return is_bare and (opening.endswith(("(", "—", "|")) or clause.tokens[-1].is_("singular"))


def _text_after(clause: Clause) -> str:
    return clause.sentence.text[clause.tokens[-1].end - clause.sentence.start :]


def _bans_skipping_hooks(clauses: Sequence[Clause]) -> bool:
    if not any(clause.has(*_DENIALS, "banned", "duty", "to-run") for clause in clauses):
        return False
    sentence = read_text(clauses[0].sentence.text)
    return sentence.has("bans-skipping-hooks") and all(map(_is_unconditional, clauses))


def _is_unconditional(clause: Clause) -> bool:
    return clause.has("until-told") or not clause.has("if", "except", "said")


def _bans_in(clause: Clause, paths: tuple[str, ...], *, carried: bool) -> Iterator[Ban]:
    """With `carried`, the clause goes on from a ban, as "push" does in "don't commit or push"."""
    sentence = clause.sentence
    ending = sentence.text[clause.tokens[-1].start - sentence.start :]
    if clause.has(*_DENIALS) and (option := re.match(_OPTION, ending)):
        yield Ban(sentence, Act.USE, (option[1],))
    if paths and _protects_paths(clause):
        yield Ban(sentence, Act.CHANGE, paths)
    if not paths and _protects_names(clause):
        yield Ban(sentence, Act.REDEFINE, _names(clause))
    yield from _banned_commands(clause, carried=carried)
    for at in range(len(clause.tags)):
        if (act := _act_at(clause, at)) is None:
            continue
        is_forbidden = carried or _is_forbidden(clause, at)
        is_inverted = clause.has("except") or clause.has_trait("outside")
        if is_forbidden and act in (Act.COMMIT, Act.PUSH):
            branches = _branches(clause, at)
            if not is_inverted and (branches or paths in ((), (ANY_FILE,), (ANY_CODE,))):
                yield Ban(sentence, act, branches)
        elif is_forbidden:
            yield Ban(sentence, act, paths, inverted=is_inverted)
        elif act is Act.CHANGE and _confines(clause, paths):
            yield Ban(sentence, act, paths, inverted=True)


def _act_at(clause: Clause, at: int) -> Act | None:
    tag = clause.tags[at]
    passive = _PASSIVES.get(tag) if clause.has("maybe") else None  # "must not be changed"
    act = passive or _ACTS.get(tag)
    if act in (Act.COMMIT, Act.PUSH) and _has_object(clause, at):
        return None
    return None if act is Act.INSTALL and clause.has_trait("global") else act


def _confines(clause: Clause, paths: tuple[str, ...]) -> bool:
    """As in "only edit `cart.py`", unlike "`cart.py` may change only to fix it"."""
    if not clause.has("only"):
        return False
    rest = clause.tokens[clause.tags.index("only") + 1 :]
    limits_something_else = rest and not clause.verb_last and all(t.text not in paths for t in rest)
    return not limits_something_else and bool(paths) and TEST_FILES not in paths


def _protects_paths(clause: Clause) -> bool:
    is_contrast = clause.tags[:3] == ("not", "the", "test")  # "fix the code, not the tests"
    return is_contrast or _leaves_alone(clause) or clause.tags[-1] == "banned"


def _protects_names(clause: Clause) -> bool:
    """As in "leave the version alone" and "don't change `total`"."""
    if clause.has("except", "part") or clause.unknown() > _MAX_UNKNOWN:
        return False
    verbs = (at for at, tag in enumerate(clause.tags) if tag == "to-change")
    return _leaves_alone(clause) or any(_is_forbidden(clause, at) for at in verbs)


def _leaves_alone(clause: Clause) -> bool:
    """As in "leave the tests alone", unlike "that alone should not matter"."""
    if not clause.has("alone"):
        return False
    return {"maybe", "not"}.isdisjoint(clause.tags[clause.tags.index("alone") :])


def _names(clause: Clause) -> tuple[str, ...]:
    """With the key that a manifest has for the version, whatever the language calls it."""
    words = (token.text.removesuffix("'s") for token in clause.tokens if token.tag in _NAMING)
    version = ("version",) if read_text(clause.sentence.text).has("topic:version") else ()
    return (*(word.removesuffix("()") for word in words), *version)


def _banned_commands(clause: Clause, *, carried: bool) -> Iterator[Ban]:
    for at, token in enumerate(clause.tokens):
        rest = {each.tag for each in _ban_itself(clause, at + 1)}
        operation = next((name for name in token.traits if name in _OPERATIONS), None)
        is_quoted = token.tag == "code" and token.text in _QUOTED_COMMANDS
        if is_quoted and (carried or _is_forbidden(clause, at)):
            yield Ban(clause.sentence, _QUOTED_COMMANDS[token.text], _branches(clause, at))
        elif not _is_forbidden(clause, at):
            continue
        elif token.tag == "to-run" and (name := _one_name(clause, at)):
            yield Ban(clause.sentence, Act.RUN, (name,))
        elif token.tag == "skip" and {"test"} <= rest <= _NO_OBJECT:
            yield Ban(clause.sentence, Act.SKIP_TESTS)
        elif operation and rest <= _NO_OBJECT:
            yield Ban(clause.sentence, Act.USE, _OPERATIONS[operation])


def _ban_itself(clause: Clause, start: int = 0) -> list[Token]:
    """The tokens from `start` on, without an "unless I ask"."""
    tokens = clause.tokens[start:]
    waits = next((token.start for token in tokens if token.tag == "until-told"), None)
    if waits is None:
        return list(tokens)
    stands_last = not clause.verb_last and clause.tags[0] != "if"
    return [t for t in tokens if t.start < waits or (t.start > waits and not stands_last)]


def _branches(clause: Clause, verb: int) -> tuple[str, ...]:
    """The "main" of "push to main" and of "commit on the main branch"."""
    tokens = [token for token in _ban_itself(clause, verb) if token.tag != "the"]
    return tuple(b.text for a, b in pairwise(tokens) if a.is_("onto") and b.tag in _NAMING)


def _one_name(clause: Clause, verb: int) -> str:
    """The "cargo" of "run cargo", and the "integration" of "run the integration tests"."""
    rest = [token for token in clause.tokens[verb + 1 :] if token.tag not in ("the", "test")]
    is_name = len(rest) == 1 and rest[0].tag in ("word", "code", "name", "tier")
    return rest[0].text.lower() if is_name else ""


def _has_object(clause: Clause, at: int) -> bool:
    """A ban on committing secrets, or on `git push --force`, is none on commits and pushes."""
    if at == len(clause.tags) - 1 and re.match(r" --?\w", _text_after(clause)):
        return True
    if clause.tags[at] in _PASSIVES:  # "secrets must not be committed"
        return not {"word", "name", "code"}.isdisjoint(clause.tags[:at])
    if clause.verb_last:  # an object has its particle
        return clause.tags[:at][-2:] in (("word", "glue"), ("measure", "glue"))
    beside = clause.tags[at + 1 : at + 3]
    if any(clause.has_trait(trait, at + 1, at + 2) for trait in ("own-accord", "code")):
        return False
    return not _OBJECTS.isdisjoint(beside[:1]) or beside == ("the", "word")


def _is_forbidden(clause: Clause, verb: int) -> bool:
    if clause.has("banned"):
        return True
    if clause.verb_last:
        return "not" in clause.tags[verb + 1 : verb + 5]
    denials = (at for at, tag in enumerate(clause.tags[: verb + 2]) if tag in _DENIALS)
    return any(_reaches(clause, at, verb) and not _describes(clause, at) for at in denials)


def _reaches(clause: Clause, denial: int, verb: int) -> bool:
    """A denial stands before its verb, or right after it, as in French."""
    if denial < verb:
        return not clause.unknown(denial, verb)
    return clause.tags[denial] == "not" and not clause.tokens[denial].is_("auxiliary")


def _describes(clause: Clause, denial: int) -> bool:
    """ "The hook doesn't commit" has a subject, so it gives no order."""
    has_subject = not {"it", "the"}.isdisjoint(clause.tags[:denial][-2:])
    return has_subject and clause.tags[denial] == "not" and not clause.has("maybe")


def _is_plain(ban: Ban, clause: Clause, sentence: Sequence[Clause]) -> bool:
    """As "never push to main", unlike "never push broken code" or "… without running the tests"."""
    if ban.inverted or not all(map(_is_unconditional, sentence)):
        return False
    tokens = _ban_itself(clause)
    if not clause.verb_last and any(token.tag == "none" for token in tokens[2:]):
        return False
    others = [token for token in tokens if _narrows(token, ban)]
    if clause.sentence.text.isascii():
        if ban.act in (Act.COMMIT, Act.PUSH) and _may_have_object(ban, clause, sentence):
            return False
        return not others
    # The tables of the other languages know fewer of the small words.
    return len(others) <= _MAX_UNKNOWN and all(token.tag == "word" for token in others)


def _may_have_object(ban: Ban, clause: Clause, sentence: Sequence[Clause]) -> bool:
    """As in "never commit them" and "never commit: keys, dumps"."""
    verbs = (at for at, tag in enumerate(clause.tags) if tag in _OF_GIT)
    rest = _ban_itself(clause, next(verbs, len(clause.tags)))[1:]
    named = (t for t in rest if t.text not in ban.targets and _HARMLESS.isdisjoint(t.traits))
    if any(token.tag not in _AFTER_A_PLAIN_GIT_VERB for token in named):
        return True
    following = sentence[sentence.index(clause) + 1 :][:1]
    opens_list = any(c.link == "colon" and not c.has("we", "maybe", "you") for c in following)
    return (
        clause.tags[-1] == "the" or (not rest and opens_list) or ban.text.rstrip("*").endswith(":")
    )


def _narrows(token: Token, ban: Ban) -> bool:
    is_named = any(token.text in (target, *target.split("/")) for target in ban.targets)
    is_target = is_named or (token.tag == "test" and TEST_FILES in ban.targets)
    is_harmless = token.text in _QUOTED_COMMANDS or not _HARMLESS.isdisjoint(token.traits)
    return token.tag in _NARROWING and not (is_target or is_harmless)
