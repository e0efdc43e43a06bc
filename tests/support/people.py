"""What only a person at a terminal may do."""

import contextlib
import os
import pty
import subprocess


def at_terminal(folder, *args, typed=""):
    """The exit code of `sayso ARGS`, and all that a person sees of it."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = {**os.environ, "NO_COLOR": "1", "TERM": "dumb"}
    with subprocess.Popen(["sayso", *args], cwd=folder, env=env, **streams) as process:
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        with contextlib.suppress(OSError):  # how Linux says that the program has closed its side
            while data := os.read(ours, 65536):
                shown += data
    os.close(ours)
    return process.returncode, shown.decode().replace("\r\n", "\n")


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
