"""What the ledger holds. These are stored as JSON: add fields with defaults, rename none."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from sayso.config import Lens
from sayso.findings import Finding


class FileFix(Struct, frozen=True):
    """A sample of what a fix did to one file, as checksums of lines."""

    path: str
    removed: tuple[int, ...]
    added: tuple[int, ...]


class Tracked(Struct, frozen=True, kw_only=True):
    """A finding, with what it takes to follow it from one snapshot to the next."""

    uid: str = ""
    finding: Finding
    code: str = ""
    """The whole lines that it quotes, masked."""
    surroundings: tuple[str, ...] = ()
    """What tells `code` from the same lines elsewhere in the file."""
    other_code: tuple[str, ...] = ()
    """What else reviewers quoted for the same issue."""
    other_title: str = ""
    """The latest other words in which it was raised."""
    in_diff: bool = False
    """The change adds or removes one of those lines."""
    in_changed_file: bool = False
    base: str = ""
    tree: str = ""
    """Where it was last raised."""
    raised_at: float = 0.0
    """When a lens last raised it, in seconds since the epoch."""
    branch: str | None = None
    staged: bool = False
    """It was raised on the index, not on the working files."""
    head: str = ""
    """The commit on which it was last verified, if that was not the working files."""
    landmarks: tuple[int, ...] = ()
    """A sample of the change's lines, by which to know the work on another base or branch."""
    work: tuple[str, ...] = ()
    """Some of the files that the change edited."""
    fingerprint: str = ""
    """Of the change, when it was last raised."""
    code_changed: bool = False
    """`code` no longer stands in the snapshot."""
    from_fix: bool = False
    """A built-in check raised it on a fixer's edit, not on the change as a whole."""
    reproduction: str = ""
    """What its reproducer printed, for a judge."""
    fix: tuple[FileFix, ...] = ()
    """The edits that fixed it. Undoing one of them reopens it."""
    blamed_on: str = ""
    """The base that was found to fail too. Measured from an older one, the finding is open."""

    @property
    def is_proven(self) -> bool:
        """Running code showed it, so only running code can close it."""
        return self.finding.reproduced or self.finding.is_from_proof


class Result(StrEnum):
    DISMISS_VERIFIED = "DISMISS_VERIFIED"
    FIX_REQUIRED = "FIX_REQUIRED"
    NEED_HUMAN = "NEED_HUMAN"
    WAIVED = "WAIVED"


class Ground(Struct, frozen=True):
    """Code that a ruling rests on."""

    path: str
    code: str
    side: Literal["new", "old"] = "new"
    surroundings: tuple[str, ...] = ()
    secrets_digest: str = ""
    is_block: bool = False
    """`code` is a line with all that is indented below it."""


class Hearing(Struct, frozen=True, kw_only=True):
    """One exchange with a judge, with what it takes to continue it."""

    judge: Lens
    same_family: bool
    thread: str
    folder: str
    """Agent programs find a thread again only from the folder where it began."""
    prompt: str
    reply: str
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None


class Ruling(Struct, frozen=True, kw_only=True):
    """A judge's verdict after policy, or a person's waiver."""

    result: Result
    finding: Finding
    code: str
    grounds: tuple[Ground, ...]
    timestamp: str
    reason: str
    audit: str = ""
    surroundings: tuple[str, ...] = ()
    code_changed: bool = False
    """`code` had gone by then, so this says nothing of it."""
    other_titles: tuple[str, ...] = ()
    """Of the findings that stood beside it as other issues."""
    external: bool = False
    """The finding came from a file, so this excuses nothing in the ledger."""
    confidence: float = 0.0
    evidence: tuple[str, ...] = ()
    rejected_evidence: tuple[str, ...] = ()
    said: str = ""
    """The judge's own word, before policy."""
    policy: str = ""
    """Why policy reached `result`."""
    warning: bool = False
    rebuttal: bool = False
    hearing: Hearing | None = None
    person: str = ""
    """The login of whoever waived it."""
    shared: bool = False
    """It was read from the committed file, and not from the ledger."""


class Verification(Struct, frozen=True, kw_only=True):
    base: str
    tree: str
    outcome: str
    timestamp: str
    asked_models: bool = False
    reviewed_by: tuple[str, ...] = ()
    findings: tuple[Tracked, ...] = ()
    incomplete: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """Empty if it covered the whole change."""
    fail_on: str = "any"
    base_settings: bool = False
    """It ran with the settings of the base commit, and no flag weakened them."""
    claims_hold: bool = True
    """False if a gate failed the agent's final message, or it passes over requested work."""
    proof: str | None = None
    """What `--prove` showed, as JSON."""
    proof_gaps: tuple[str, ...] = ()
    """Those of `incomplete` that are about the proof."""
    as_configured: bool = False
    """No flag weakened the review that its settings ask for."""
    unchecked: tuple[str, ...] | None = None
    """The patterns that took files out of the built-in checks."""
    held_at: str = ""
    """HEAD, if an open finding held the base back."""
    notes: tuple[str, ...] | None = None
    """What the change did to its own settings."""
    mutated: bool = False


class Call(Struct, frozen=True, kw_only=True):
    """What one use of a lens cost."""

    model: str
    task: str
    failed: bool = False
    tokens: int = 0
    cost_usd: float | None = None
    seconds: float = 0.0


class Entry(Struct, frozen=True):
    """One line of the audit trail."""

    number: int
    timestamp: str
    kind: str
    key: str | None
    line: str


class LensStats(Struct, kw_only=True):
    model: str
    calls: int = 0
    errors: int = 0
    findings: int = 0
    agreed: int = 0
    fixed: int = 0
    dismissed: int = 0
    waived: int = 0
    tokens: int = 0
    cost_usd: float | None = None
    seconds: float = 0.0
