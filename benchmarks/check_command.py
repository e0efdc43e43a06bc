"""Times `sayso check` as a whole command, and shows its memory in a batch.

python benchmarks/check_command.py [--repeat N]
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from agent_session import CLAIM, MB, SAYSO, timed, turn_steps, write_transcript


def transcripts(folder: Path, repeat: int) -> None:
    print("transcript   wall ms   CPU ms   peak MB")
    for megabytes in (0, 1, 10, 30, 100):
        path = folder / "transcript.jsonl"
        write_transcript(path, megabytes * MB)
        runs = [timed([SAYSO, "check", str(path)], folder) for _ in range(repeat + 1)][1:]
        assert all(run.exit_code == 1 for run in runs), "the false claim was not caught"
        print(
            f"{path.stat().st_size / MB:7.2f} MB {median(run.seconds for run in runs) * 1000:9.0f}"
            f"{median(run.cpu_seconds for run in runs) * 1000:9.0f}{runs[-1].peak_mb:10.0f}"
        )


def batches(folder: Path) -> None:
    print("\nbatch        runs/s   cores used   peak MB")
    for count in (1_000, 4_000, 16_000):
        path = folder / "batch.jsonl"
        with path.open("w") as file:
            for number in range(count):
                steps = turn_steps(number, "/shop", red=True)
                print(json.dumps({"id": number, "steps": steps, "output": CLAIM}), file=file)
        run = timed([SAYSO, "check", "--format", "json", "--batch", str(path)], folder)
        assert run.exit_code == 1, "the false claims were not caught"
        print(
            f"{count:6,} runs {count / run.seconds:7.0f}"
            f"{run.cpu_seconds / run.seconds:13.1f}{run.peak_mb:10.0f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=5, help="runs of each size (median)")
    repeat = parser.parse_args().repeat
    with tempfile.TemporaryDirectory() as folder:
        transcripts(Path(folder), repeat)
        batches(Path(folder))


if __name__ == "__main__":
    main()
