"""The time and memory of `sayso audit`, alone and beside `proof-of-done audit`.

    python benchmarks/audit.py [--peer PATH] [--megabytes 100] [FOLDER...]

The sessions are synthetic, with a turn in every 17 KB. Each FOLDER of real transcripts is timed
too. The default takes about two minutes of CPU; `--megabytes 1000` takes ten.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from agent_session import MB, SAYSO, Timed, timed, write_transcript

SESSION_MB = 2
BESIDE_THE_PEER = ((20, 1), (4, 5), (1, 20))
"""Sessions, and the megabytes of each."""


def sessions(home: Path, count: int, megabytes: int) -> Path:
    folder = home / f"{count}x{megabytes}"
    if not folder.exists():
        folder.mkdir()
        write_transcript(folder / "0.jsonl", megabytes * MB)
        for number in range(1, count):
            shutil.copy(folder / "0.jsonl", folder / f"{number}.jsonl")
    return folder


def audit(name: str, folder: Path, home: Path) -> Timed:
    ran = timed([SAYSO, "audit", str(folder), "--format", "json"], home)
    turns = re.search(rb'"turns": (\d+)', ran.stdout)
    if not turns:
        raise SystemExit(f"sayso audit exited with {ran.exit_code} on {folder}")
    report(f"{name}, {int(turns[1]):,} turns", folder, ran)
    return ran


def report(name: str, folder: Path, ran: Timed) -> None:
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / MB
    print(
        f"{name:<46} {size:6.0f} MB {ran.seconds:7.1f} s wall {ran.cpu_seconds:7.1f} s CPU "
        f"{size / ran.cpu_seconds:5.1f} MB/s of CPU {ran.peak_mb:5.0f} MB peak",
        flush=True,
    )


def tenfold(small: Timed, large: Timed) -> None:
    print(
        f"  ten times the turns: {large.cpu_seconds / small.cpu_seconds:.1f} times the CPU, "
        f"{large.seconds / small.seconds:.1f} times the wall time, "
        f"{large.peak_mb / small.peak_mb:.2f} times the memory\n"
    )


def beside(peer: str, ours: Timed, folder: Path, home: Path) -> None:
    theirs = timed([peer, "audit", str(folder)], home)
    stops = re.search(rb"stop attempts: (\d+)", theirs.stdout)
    if not stops:
        raise SystemExit(f"{peer} exited with {theirs.exit_code} on {folder}")
    report(f"  the peer, {int(stops[1]):,} turns", folder, theirs)
    print(
        f"  sayso has {theirs.cpu_seconds / ours.cpu_seconds:.1f} times its rate by CPU, "
        f"{theirs.seconds / ours.seconds:.1f} times by wall time\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--peer", type=shutil.which, help="the `proof-of-done` program")
    parser.add_argument("--megabytes", type=int, default=100, help="of the largest audit")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        timed([SAYSO, "audit", str(sessions(home, 1, 0))], home)  # warms the caches
        few = max(options.megabytes // SESSION_MB // 10, 2)
        many = (
            audit(f"{n} sessions", sessions(home, n, SESSION_MB), home) for n in (few, 10 * few)
        )
        tenfold(*many)
        tenfold(*(audit("one session", sessions(home, 1, size), home) for size in (2, 20)))
        folders = {
            f"{count} of {size} MB": sessions(home, count, size)
            for count, size in (BESIDE_THE_PEER if options.peer else ())
        }
        folders |= {folder.name: folder.resolve() for folder in options.folders}
        for name, folder in folders.items():
            ours = audit(name, folder, home)
            if options.peer:
                beside(str(Path(options.peer).absolute()), ours, folder, home)


if __name__ == "__main__":
    main()
