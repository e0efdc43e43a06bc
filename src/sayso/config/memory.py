"""Settings of the long-term memory."""

from typing import Annotated

from msgspec import Meta

from sayso.config.section import Section


class MemorySettings(Section, frozen=True):
    enabled: bool = True
    """Whether verifications read and write it. `sayso memory` always does."""
    server: tuple[str, ...] = ()
    """The command of an MCP memory server. If it fails, sayso uses the file."""
    timeout: Annotated[float, Meta(gt=0, le=600)] = 5
    """Seconds that a verification waits for the server, and again for another writer."""
