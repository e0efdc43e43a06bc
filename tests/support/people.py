"""What only a person at a terminal may do."""

import os
import pty
import subprocess


def waive_at_terminal(repo, *args, **env):
    ours, theirs = pty.openpty()
    try:
        return subprocess.run(
            ["sayso", "waive", *args],
            cwd=repo.path,
            stdin=theirs,
            env={**os.environ, **env},
            capture_output=True,
            text=True,
        )
    finally:
        os.close(ours)
        os.close(theirs)
