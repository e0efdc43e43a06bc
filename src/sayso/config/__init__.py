"""Settings: their tables, and the files they come from."""

from importlib import import_module
from typing import TYPE_CHECKING

from sayso.config.layers import Loaded, folder_reader, load_settings

if TYPE_CHECKING:
    from sayso.config.lens import Lens
    from sayso.config.settings import Settings

__all__ = ["Lens", "Loaded", "Settings", "folder_reader", "load_settings"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """A hook that finds no settings file never loads the tables of the other commands."""
        if name not in ("Lens", "Settings"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{name.lower()}"), name)
