"""Snapshots of a work tree, taken when a turn starts and ends and around the agent's commands.

A snapshot is `HEAD` and the content of each file that differs from it. They are kept in the user's
state folder: the repository is only read.

One is taken twice for each command, so `taking`, `store` and `git` import next to nothing.

The gates blame the agent for what changed by its editing tools, or during a command that names the
file or may write anything. While another hooked session works in the tree, the command or its
output must name the file. A change during a formatter or a check is layout or output. One at any
other time is somebody else's, and a check that it outdates only warns. The hook follows the agent's
last edit into another worktree, and takes snapshots there from the next turn on.
"""

import zlib


def fingerprint(command: str) -> int:
    """Tells which step a snapshot belongs to. The command itself may hold a secret."""
    return zlib.crc32(" ".join(command.split()).encode(errors="replace"))
