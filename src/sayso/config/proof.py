"""Settings of `verify --prove`."""

from sayso.config.section import Section


class Check(Section, frozen=True):
    name: str
    cmd: tuple[str, ...]
    paths: tuple[str, ...] = ()


class ProofSettings(Section, frozen=True):
    checks: tuple[Check, ...] | None = None
    """Detected from the project when unset."""
