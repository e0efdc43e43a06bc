"""The command line. It parses, calls and renders, and decides nothing."""

import gc
import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        _hook(arguments[1:])
    from sayso.cli.app import run

    run()


def _hook(arguments: list[str]) -> None:
    """The hook runs after every turn, so it pays neither for click nor for tidying memory."""
    gc.disable()
    from sayso.hosts import hook

    hook.main(arguments)
    os._exit(0)
