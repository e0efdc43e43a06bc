"""Which lenses take part, and in which order."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from sayso import lenses
from sayso.change import Change
from sayso.config.lens import DEFAULT_LENSES, Lens, model_family
from sayso.config.settings import VerifySettings
from sayso.errors import InputError
from sayso.review.model import Excluded
from sayso.review.programs import first_edited, scripts_of
from sayso.text import printable


class Lineup(Struct, frozen=True):
    lenses: tuple[Lens, ...]
    excluded: tuple[Excluded, ...]
    expected: bool
    """Lenses are configured or installed, so a run in which none reviews is incomplete."""

    def turn(self, number: int) -> tuple[Lens, ...]:
        """The lens of round `number`, then those that stand in for it."""
        first = (number - 1) % len(self.lenses)
        return self.lenses[first:] + self.lenses[:first]

    def not_left_to(self, authors: Collection[str], rounds: int) -> "Lineup":
        """Where `rounds` would end before another family's turn, that family goes first."""
        turns = (n for n, lens in enumerate(self.lenses, 1) if lens.model not in authors)
        first = next(turns, 0)
        return replace(self, lenses=self.turn(first)) if first > rounds else self


def line_up(settings: VerifySettings, change: Change, *, accepted: bool) -> Lineup:
    """`accepted` says that the person named the settings, and so answers for their programs."""
    wanted = DEFAULT_LENSES if settings.lenses is None else settings.lenses
    reasons = [(lens, why_unusable(lens, change, accepted=accepted)) for lens in wanted]
    usable = tuple(lens for lens, reason in reasons if not reason)
    excluded = tuple(Excluded(lens.model, reason) for lens, reason in reasons if reason)
    return Lineup(usable, excluded, expected=bool(usable or settings.lenses))


def why_unusable(lens: Lens, change: Change, *, accepted: bool, fixer: bool = False) -> str | None:
    if lens.cmd and not accepted:
        # A reviewer's argument may be its prompt or its answer; a fixer's is what it is to edit.
        edited = first_edited([*scripts_of(lens.cmd), *(() if fixer else lens.cmd)], change)
        if edited:
            return f"this change edits its program {edited}; to accept that, pass --config FILE"
    return lenses.missing(lens)


def lens_named(settings: VerifySettings, model: str, focus: str | None) -> Lens:
    """The configured lens of that family, else the default one."""
    known = (*(settings.lenses or ()), *DEFAULT_LENSES)
    fitting = [lens for lens in known if lens.model == model_family(model)]
    if not fitting:
        models = ", ".join(dict.fromkeys(lens.model for lens in known))
        raise InputError(f"no lens has the model {model!r}; there are {models}")
    lens = next((lens for lens in fitting if lens.focus == focus), fitting[0])
    return replace(lens, focus=printable(focus or lens.focus))


def choose_fixer(settings: VerifySettings) -> Lens | None:
    """The configured fixer, else the first installed agent CLI, as the lenses set it up."""
    agents = {lens.via for lens in DEFAULT_LENSES}
    candidates = [
        lens for lens in (*(settings.lenses or ()), *DEFAULT_LENSES) if lens.via in agents
    ]
    return settings.fixer or next((lens for lens in candidates if not lenses.missing(lens)), None)
