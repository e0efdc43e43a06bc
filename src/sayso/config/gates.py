"""Settings of the five gates."""

from typing import Annotated

from msgspec import Meta

from sayso.config.section import Section

DEFAULT_THRESHOLD = 0.5

Score = Annotated[float, Meta(ge=0, le=1)]


class GateSettings(Section, frozen=True):
    threshold: Annotated[float, Meta(gt=0, le=1)] | None = None
    """The gate fails when its score is at or above this. Unset is 0.5."""
    signals: dict[str, bool | Score] = {}
    """By signal name: false mutes it, and a number replaces its score."""


class TenantSettings(Section, frozen=True):
    gates: dict[str, GateSettings] = {}
    """What differs for this tenant, by gate."""
    budget: int | None = None
    """Tokens that one sweep may spend on this tenant's changes."""
