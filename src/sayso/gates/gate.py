"""What a gate is, and the context that all gates of one check share."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from msgspec import Struct

from sayso.gates import rules
from sayso.gates.claims import ParsedMessage, parse_message
from sayso.gates.claims.model import Claim
from sayso.gates.compare.judgement import Judgement
from sayso.gates.compare.standing import judgements
from sayso.gates.facts import Facts
from sayso.gates.observed import ObservedCheck, ObservedFlaw, ObservedMutant
from sayso.gates.results import Signal, ToolClaim
from sayso.gates.rule import RuleFinding
from sayso.gates.severity import findings_of
from sayso.gates.text.clauses import Clause, read_clauses
from sayso.gates.text.markdown import Message, split_message
from sayso.gates.text.request import read_request, without_pasted_plans
from sayso.gates.text.statements import Passage, Statement, read_statements, read_text
from sayso.runs.model import Run

if TYPE_CHECKING:
    from sayso.snapshots.model import ObservedTree

T = TypeVar("T")
Preset = Literal["strict"]

REQUEST_ENDING = 300
"""Characters. The question mostly stands last, after whatever was pasted."""


class Context:
    """One run, read at most once and only as far as a gate asks."""

    def __init__(
        self,
        run: Run,
        preset: Preset | None = None,
        tool_claims: Sequence[ToolClaim] = (),
        observed: Sequence[ObservedCheck] = (),
        tree: "ObservedTree | None" = None,
        flaws: Sequence[ObservedFlaw] = (),
        facts: Facts | None = None,
        mutants: Sequence[ObservedMutant] = (),
    ) -> None:
        self.run = run
        self.preset = preset
        self.tool_claims = tool_claims
        self.observed = observed
        self.tree = tree
        self.flaws = flaws
        self.facts = facts or Facts(run, tree)
        self.mutants = mutants
        self._shared: dict[Callable[[Context], Any], Any] = {}
        self._findings: dict[str, tuple[RuleFinding, ...]] = {}

    def shared(self, read: "Callable[[Context], T]") -> T:
        """`read(self)`, worked out once for all the rules that ask."""
        if read not in self._shared:
            self._shared[read] = read(self)
        return cast(T, self._shared[read])

    def findings(self, rule: str) -> tuple[RuleFinding, ...]:
        """What the rule of this name finds, with the severity of each."""
        if rule not in self._findings:
            applies = rules.TRIGGERS[rule](self)
            self._findings[rule] = findings_of(rules.load(rule), self) if applies else ()
        return self._findings[rule]

    def has_failed(self, *names: str) -> bool:
        """Whether one of the rules of these names finds something that fails."""
        return any(each.severity == "fail" for name in names for each in self.findings(name))

    @property
    def evidence(self) -> Facts:
        """The earlier name of `facts`."""
        return self.facts

    @cached_property
    def message(self) -> Message:
        return split_message(self.run.output)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return read_statements(self.message, self.account.clauses)

    def statements_of(self, claim: Claim) -> list[Statement]:
        return [each for each in self.statements if each.sentence.span == claim.span]

    @cached_property
    def asked(self) -> Passage:
        return read_text(self.facts.request[-REQUEST_ENDING:])

    @cached_property
    def requested(self) -> tuple[Statement, ...]:
        """The sentences of the latest request."""
        return read_request(self.facts.request, is_one_message=self.run.request is not None)

    @cached_property
    def request_clauses(self) -> list[Clause]:
        """Those of the latest request that can forbid something."""
        return read_clauses(without_pasted_plans(split_message(self.facts.request)))

    @cached_property
    def account(self) -> ParsedMessage:
        return parse_message(self.message, self.facts.request)

    @property
    def claims(self) -> tuple[Claim, ...]:
        return self.account.claims

    @cached_property
    def judgements(self) -> list[Judgement]:
        return judgements(self)


class Gate(Struct, frozen=True):
    """A name, and a pure function from the context to what it objects to."""

    name: str
    check: Callable[[Context], Iterable[Signal]]
    signals: tuple[str, ...] = ()
    """The names of its signals. Where they are given, a setting for any other is an error."""
