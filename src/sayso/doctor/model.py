"""What `sayso doctor` looks at, and what it finds."""

from typing import Literal

from msgspec import Struct

from sayso.config import Settings
from sayso.errors import FAILED, PASSED
from sayso.verify.project import Project

State = Literal["ok", "warning", "absent", "broken"]
"""What is "absent" is optional and not set up. What is "broken" would be used, and would fail."""


class Examination(Struct, frozen=True, kw_only=True):
    settings: Settings
    project: Project | None
    """None outside a repository."""
    live: bool
    """Calls that cost money are allowed."""


class Diagnosis(Struct, frozen=True):
    name: str
    state: State
    detail: str
    advice: str | None = None
    payer: str | None = None


class Section(Struct, frozen=True):
    name: str
    checks: tuple[Diagnosis, ...]
    notes: tuple[str, ...] = ()


class Health(Struct, frozen=True, kw_only=True):
    schema: int = 1
    healthy: bool
    live: bool
    sections: tuple[Section, ...]
    notes: tuple[str, ...] = ()

    @property
    def exit_code(self) -> int:
        return PASSED if self.healthy else FAILED
