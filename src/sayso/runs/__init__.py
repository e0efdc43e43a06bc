"""What an agent did, read from its transcript."""

from sayso.runs.model import Run, Step
from sayso.runs.reading import (
    LoadedRun,
    load_run,
    parse_run,
    read_file,
    read_run,
    read_turns,
    run_from_messages,
)

__all__ = [
    "LoadedRun",
    "Run",
    "Step",
    "load_run",
    "parse_run",
    "read_file",
    "read_run",
    "read_turns",
    "run_from_messages",
]
