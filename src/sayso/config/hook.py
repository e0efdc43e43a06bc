"""Settings of the agent hooks."""

from typing import Literal

from sayso.config.section import Section


class HookSettings(Section, frozen=True):
    mode: Literal["block", "warn"] | None = None
    """What a failed gate does. Unset is "block"; the person's choice beats the repository's."""
    mute: tuple[str, ...] = ()
    """Signals or whole gates to ignore. The person's list adds to the repository's."""
