"""Settings of the long-term memory."""

from sayso.config.section import Section


class MemorySettings(Section, frozen=True):
    enabled: bool = True
    server: tuple[str, ...] = ()
