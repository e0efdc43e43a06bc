"""The command line. It parses, calls and renders, and decides nothing."""


def main() -> None:
    from sayso.cli.app import run

    run()
