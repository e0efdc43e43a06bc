"""The base of every settings table."""

from msgspec import Struct


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error: ignoring it would switch a check off unnoticed."""
