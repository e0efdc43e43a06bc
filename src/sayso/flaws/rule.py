"""What a built-in check is made of: a finder of flaws, and guards that drop or soften them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sayso.findings import BUILTIN, Finding, Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.work import Work
from sayso.scan.secrets import mask

_MAX_QUOTE = 300


class Flaw(Struct, frozen=True, kw_only=True):
    """Something that a check objects to. A check adds the fields that its guards need."""

    edit: EditedText
    line: int
    title: str
    detail: str
    side: Literal["new", "old"] = "new"
    quote: str | None = None
    """By default, the line itself."""
    severity: Severity | None = None
    """By default, that of its check."""
    advice: str = ""
    """Likewise."""

    @property
    def text(self) -> str:
        if self.quote is not None:
            return self.quote
        return "".join(self.edit.lines[self.line - 1 : self.line])


F = TypeVar("F", bound=Flaw)

Guard = Callable[[F, Work], bool]
"""A named reason to spare a flaw. Its docstring is what the manual shows."""


class BuiltinCheck(Struct, Generic[F], frozen=True, kw_only=True):
    name: str
    """The `rule` of its findings."""
    manual: str
    """Markdown whose first line sums the check up."""
    severity: Severity
    advice: str
    find: Callable[[Work], Iterable[F]]
    unless: tuple[Guard[F], ...] = ()
    """Each drops a flaw."""
    nit_if: tuple[Guard[F], ...] = ()
    """Each makes a Nit of a flaw."""

    def flaws(self, work: Work) -> Iterator[F]:
        """Those that no guard drops, each with its severity."""
        return filter(None, (self.weighed(flaw, work) for flaw in self.find(work)))

    def weighed(self, flaw: F, work: Work) -> F | None:
        if any(guard(flaw, work) for guard in self.unless):
            return None
        is_doubtful = any(guard(flaw, work) for guard in self.nit_if)
        return replace(
            flaw, severity=Severity.NIT if is_doubtful else flaw.severity or self.severity
        )

    def findings(self, work: Work) -> Iterator[Finding]:
        return map(self.finding, self.flaws(work))

    def finding(self, flaw: F) -> Finding:
        return Finding(
            path=flaw.edit.path,
            line=flaw.line,
            side=flaw.side,
            severity=flaw.severity or self.severity,
            title=mask(flaw.title),
            detail=mask(flaw.detail),
            quote=mask(flaw.text).strip()[:_MAX_QUOTE],
            suggestion=flaw.advice or self.advice,
            models=(BUILTIN,),
            rule=self.name,
        )


def only_moved(flaw: Flaw, work: Work) -> bool:
    """The change took the same line out elsewhere."""
    return flaw.text.strip() in work.removed_lines
