"""Settings of the agent hooks."""

from sayso.config.section import Section


class HookSettings(Section, frozen=True):
    mute: tuple[str, ...] = ()
