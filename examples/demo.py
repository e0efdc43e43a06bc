"""Runs the real sayso on an invented project: an audit, the hook, and a verification.

No model is called. The agent's part is scripted, and `--rounds 0` leaves the built-in checks.
"""

import sys

from shop import open_shop
from transcripts import write_past_sessions


def heading(text):
    print(f"\n{text}\n{'─' * len(text)}", flush=True)


def show_failure(shop, *command):
    print(f"$ {' '.join(command)}", flush=True)
    if (code := shop.python(*command).returncode) != 1:
        sys.exit(f"sayso exited {code}, and should fail")


def main():
    with open_shop() as shop:
        heading("1. The audit: what was not so in a week of invented sessions")
        write_past_sessions(shop.home, shop.path)
        show_failure(shop, "sayso", "audit")

        heading("2. The hook: a false claim is sent back, and the turn ends with a receipt")
        for message, reply in shop.hooked_turn():
            print(f"agent: {message}\n{reply['systemMessage']}\n")

        heading("3. A verification: the change itself, here without models")
        shop.make_flawed_change()
        show_failure(shop, "sayso", "verify", "--rounds", "0", "--run", "../run.json")
    print("\nFor your own agents and sessions: sayso init")


if __name__ == "__main__":
    main()
