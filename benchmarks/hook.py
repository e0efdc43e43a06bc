"""Times the whole process of `sayso hook` beside that of proof-of-done, taking turns.

    python -m venv peer && peer/bin/pip install proof-of-done==0.1.1
    python benchmarks/hook.py peer/bin/proof-of-done [--repeat N]

Both get the same transcript in a git repository and must block the same false claim every time.
Each has a first run that is not counted, to fill its caches.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from agent_session import CLAIM, MB, SAYSO, Timed, timed, write_transcript

CASES = (("small", 0, False), ("small, with sayso.toml", 0, True), ("10 MB", 10 * MB, False))


def make_repository(folder: Path, *, with_settings: bool) -> None:
    if with_settings:
        (folder / "sayso.toml").write_text("[verify]\nrounds = 2\n")
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for command in (("init", "-b", "main"), ("add", "."), ("commit", "--allow-empty", "-m", "x")):
        if timed(["git", *author, *command], folder).exit_code:
            raise subprocess.SubprocessError(f"git {command[0]} failed")


def fire(argv: list[str], transcript: Path, session: str) -> Timed:
    payload = {
        "hook_event_name": "Stop",
        "session_id": session,
        "transcript_path": str(transcript),
        "cwd": str(transcript.parent),
        "stop_hook_active": False,
        "last_assistant_message": CLAIM,
    }
    run = timed(argv, transcript.parent, json.dumps(payload).encode())
    assert json.loads(run.stdout or "{}").get("decision") == "block", (argv, run.stdout)
    return run


def compare(peer: str, folder: Path, size: int, repeat: int) -> list[list[Timed]]:
    transcript = folder / "transcript.jsonl"
    write_transcript(transcript, size)
    commands = ([SAYSO, "hook", "claude"], [peer, "hook", "stop", "--data-dir", f"{folder}/peer"])
    rounds = [[fire(argv, transcript, f"s{n}") for argv in commands] for n in range(repeat + 1)]
    return [list(runs) for runs in zip(*rounds[1:], strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="the proof-of-done program")
    parser.add_argument("--repeat", type=int, default=15, help="runs of each (median)")
    options = parser.parse_args()
    print(f"{'transcript':<24}{'':<6}{'sayso ms':>10}{'peer ms':>10}{'peer/sayso':>12}")
    for name, size, with_settings in CASES:
        with tempfile.TemporaryDirectory() as folder:
            make_repository(Path(folder), with_settings=with_settings)
            both = compare(str(options.peer.absolute()), Path(folder), size, options.repeat)
        for label, field in (("wall", "seconds"), ("CPU", "cpu_seconds")):
            ours, theirs = (median(getattr(run, field) for run in runs) * 1000 for runs in both)
            print(f"{name:<24}{label:<6}{ours:10.0f}{theirs:10.0f}{theirs / ours:12.2f}")


if __name__ == "__main__":
    main()
