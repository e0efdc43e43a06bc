"""Times `sayso merge`, as a whole command, on made-up findings of three reviewers.

Usage: python benchmarks/merge_speed.py
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAYSO = str(Path(sys.executable).with_name("sayso"))
REVIEWERS = ("claude", "gpt", "gemini")
FAULTS = (
    ("{} dereferences None", "Missing null check in {}", "{} crashes on a nil argument"),
    ("{} leaks a file handle", "File is never closed in {}", "Resource leak in {}"),
    ("Race condition in {}", "{} is not thread safe", "Concurrent calls corrupt {}"),
    ("Off-by-one in {}", "{} reads past the end", "Index out of range in {}"),
)
FILLER = (
    "the caller request cache retry result value order user session worker queue batch record "
    "later fails when and then because returns without while every second first payload"
)


def write_reviews(folder: Path, count: int, *, placed: bool) -> list[Path]:
    rng = random.Random(0)
    reviews = {reviewer: [] for reviewer in REVIEWERS}
    for number in range(count):
        issue, turn = divmod(number, len(REVIEWERS))
        title = FAULTS[issue % len(FAULTS)][turn].format(f"load_part{issue}")
        finding = {"id": number, "title": title}
        if placed:
            detail = " ".join(rng.choices(FILLER.split(), k=40))
            quote = f"value = load_part{issue}(request)"
            finding |= {"path": f"src/m{issue % 20}.py", "line": issue + 1}
            finding |= {"detail": detail, "quote": quote}
        reviews[REVIEWERS[turn]].append(finding)
    for reviewer, findings in reviews.items():
        (folder / reviewer).write_text(json.dumps({"reviewer": reviewer, "findings": findings}))
    return [folder / reviewer for reviewer in REVIEWERS]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    for placed in (False, True):
        for count in (1_000, 10_000):
            with tempfile.TemporaryDirectory() as folder:
                files = write_reviews(Path(folder), count, placed=placed)
                started, cpu = time.perf_counter(), cpu_seconds()
                ran = subprocess.run([SAYSO, "merge", "--format=json", *files], capture_output=True)
                seconds, cpu = time.perf_counter() - started, cpu_seconds() - cpu
            issues = json.loads(ran.stdout)["findings"]
            kind = "with place, quote and detail" if placed else "titles only"
            print(
                f"{count:>6,} findings, {kind:28} {seconds:5.2f} s ({cpu:.2f} s CPU), "
                f"{len(issues):,} issues of {-(-count // len(REVIEWERS)):,}"
            )


if __name__ == "__main__":
    main()
