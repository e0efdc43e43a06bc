"""Settings of the five gates."""

from sayso.config.section import Section


class GateSettings(Section, frozen=True):
    threshold: float | None = None


class TenantSettings(Section, frozen=True):
    gates: dict[str, GateSettings] = {}
    budget: int | None = None
    """Tokens that one sweep may spend on this tenant's changes."""
