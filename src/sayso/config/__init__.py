"""Settings: their tables, and the files they come from."""

from sayso.config.layers import Loaded, folder_reader, load_settings
from sayso.config.lens import Lens
from sayso.config.settings import Settings

__all__ = ["Lens", "Loaded", "Settings", "folder_reader", "load_settings"]
