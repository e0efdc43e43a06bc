"""Where sayso keeps what it could make again."""

import hashlib
import os
from pathlib import Path


def cache_folder(kind: str, owner: str) -> Path:
    """The folder of that kind for one repository, URL or file. It may not exist yet."""
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache, "sayso", kind, hashlib.sha256(os.fsencode(owner)).hexdigest()[:16])
