"""What a verification is asked, what it gathers, and its report."""

from msgspec import Struct
from msgspec.structs import replace

from sayso.change.masked import MaskedChange
from sayso.change.model import Line
from sayso.config import Lens
from sayso.config.settings import VerifySettings
from sayso.findings import Finding
from sayso.gates.results import CheckResult
from sayso.lenses.model import Usage
from sayso.proof.model import Mutant, Proof, Reproduction
from sayso.review.briefing import MAX_GOAL_CHARACTERS
from sayso.review.model import Excluded, Fix, Intent, Malformed, Review, Round, Unread
from sayso.runs.model import Run
from sayso.store.ledger.records import Tracked
from sayso.text import encodable
from sayso.verify.outcome import EXIT_CODES, Outcome
from sayso.verify.project import Project
from sayso.verify.rulings import AddedWaiver


class Options(Struct, frozen=True, kw_only=True):
    """None leaves a choice to the settings."""

    goal: str = ""
    run: Run | None = None
    """What the agent did and said, for the five gates and the review for intent."""
    transcript: str | None = None
    """The file that `run` was read from."""
    author: str | None = None
    rounds: int | None = None
    lens: Lens | None = None
    """The one lens to use, in place of those in the settings."""
    panel: bool = False
    fix: bool | None = None
    judge: bool | None = None
    prove: bool = False
    budget: int | None = None
    fresh: bool = False
    mutate: bool = False

    @property
    def proves(self) -> bool:
        return self.prove or self.mutate

    @property
    def stated_goal(self) -> str:
        """`goal`, else what the user asked of the agent."""
        asked = self.run and (self.run.request or self.run.goal)
        return encodable((self.goal or asked or "")[:MAX_GOAL_CHARACTERS])

    def applied_to(self, settings: VerifySettings) -> VerifySettings:
        flags = {
            "rounds": self.rounds,
            "auto_fix": self.fix,
            "judge_lone": self.judge,
            "budget": self.budget,
            "lenses": self.lens and (self.lens,),
        }
        return replace(
            settings, **{key: value for key, value in flags.items() if value is not None}
        )


class Proven(Struct, frozen=True):
    proof: Proof
    reproductions: dict[str, Reproduction]
    """By the finding's key."""


class Judged(Struct, frozen=True):
    """What judging the lone findings cost, and why it ended early, if it did."""

    usage: Usage = Usage()
    failure: str | None = None


class Evidence(Struct, frozen=True, kw_only=True):
    """All that one verification gathered, before an outcome is decided."""

    project: Project
    options: Options
    view: MaskedChange
    """The last snapshot, which is the project's unless a fix was applied."""
    tracked: tuple[Tracked, ...] = ()
    authors: tuple[str, ...] = ()
    review: Review = Review()
    judged: Judged = Judged()
    proven: Proven | None = None
    check: CheckResult | None = None
    intent: Intent | None = None

    @property
    def claims_hold(self) -> bool:
        """No gate fails the agent's message, and it passes over no requested work."""
        lacks = self.intent.failing(self.settings.fail_on) if self.intent else []
        return not lacks and (self.check is None or self.check.passed)

    @property
    def settings(self) -> VerifySettings:
        return self.options.applied_to(self.project.settings.verify)


class Report(Struct, frozen=True, kw_only=True):
    schema: int = 1
    outcome: Outcome
    base: str
    base_label: str
    tree: str
    repository: str = ""
    branch: str | None = None
    head: str | None = None
    """The commit, if it is not the working files that were verified."""
    goal: str = ""
    timestamp: str = ""
    reviewed_by: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    """The families that wrote the change, as far as is known."""
    rounds: tuple[Round, ...] = ()
    carried_over: tuple[str, ...] = ()
    """The files for which a lens's review of an earlier snapshot stands."""
    findings: tuple[Finding, ...] = ()
    waivers: tuple[AddedWaiver, ...] = ()
    """Those that the change itself adds."""
    excluded: tuple[Excluded, ...] = ()
    unreviewed: tuple[Unread, ...] = ()
    skipped: tuple[Unread, ...] = ()
    malformed: tuple[Malformed, ...] = ()
    fixes: tuple[Fix, ...] = ()
    incomplete: tuple[str, ...] = ()
    """Each thing that could not be checked."""
    notes: tuple[str, ...] = ()
    fail_on: str = "any"
    files: int = 0
    added: int = 0
    removed: int = 0
    usage: Usage = Usage()
    seconds: float = 0.0
    reused: bool = False
    """Every round came from the ledger."""
    check: CheckResult | None = None
    intent: Intent | None = None
    proof: Proof | None = None
    reproductions: dict[str, Reproduction] = {}
    excerpts: dict[str, tuple[Line, ...]] = {}
    """The code of each finding, by key."""
    mutants: tuple[Mutant, ...] = ()

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.outcome]
