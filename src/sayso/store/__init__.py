"""What sayso keeps: the ledger, the memory graph and the hook's counts."""

import os


def state_folder(kind: str) -> str:
    """Where the user's state of that kind lies, outside any repository. It may not exist yet."""
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.path.join(state, "sayso", kind)
