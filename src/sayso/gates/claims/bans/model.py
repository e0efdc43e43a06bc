"""A ban, and the acts that can be forbidden."""

from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct

from sayso.gates.text.markdown import Sentence
from sayso.gates.text.statements import read_text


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
        verbs = [at for at, tag in enumerate(tags) if tag in OF_GIT]
        is_of_git = self.act in (Act.COMMIT, Act.PUSH) and bool(verbs)
        return is_of_git and tags[verbs[-1] + 1 :][:2] == ["the", "word"]

    @property
    def _tags(self) -> list[str]:
        return [token.tag for token in read_text(self.text).tokens]


OF_GIT = ("to-commit", "to-push")
_ORDERING = frozenset({"not", "banned", "duty", "alone"})
_MAX_OTHER_WORDS = 1
_MAX_WORDS_OF_AN_ORDER = 4
