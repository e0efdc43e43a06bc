"""Times `sayso verify` and `sayso status` as whole commands, with lenses that only wait.

python benchmarks/verify_speed.py [own-time] [panel] [scaling] [status]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Verification

FUNCTION = "def step_{0}(value):\n    result = value * {0} + 1\n    return result\n\n\n"
LINES_A_FUNCTION = FUNCTION.count("\n")


class Bench:
    """A repository, and a home folder of its own so that no real lens or setting is found."""

    def __init__(self, folder, files):
        self.home, self.repo = folder / "home", folder / "repo"
        self.home.mkdir()
        self.env = {"HOME": str(self.home), "PATH": os.defpath}
        self.files = [self.repo / f"pkg{n // 50}" / f"module{n}.py" for n in range(files)]
        for number, file in enumerate(self.files):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(FUNCTION.format(number * 100 + n) for n in range(20)))
        time.sleep(1)  # git reads again every file that is as new as its index
        identity = (
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.com",
            "-c",
            "gc.auto=0",
        )
        for command in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "Base")):
            subprocess.run(["git", *command], cwd=self.repo, env=self.env, check=True)

    def change(self, lines):
        """Add so many lines, 50 to a file."""
        subprocess.run(["git", "checkout", "-q", "."], cwd=self.repo, env=self.env, check=True)
        for file in self.files[: lines // 50]:
            with file.open("a") as stream:
                stream.writelines(FUNCTION.format(90 + n) for n in range(50 // LINES_A_FUNCTION))

    def lenses(self, waits, extra=""):
        scripts = (f"cat >/dev/null; sleep {wait}; echo NO ISSUES FOUND" for wait in waits)
        lenses = (
            f'{{model="m{n}", cmd={json.dumps(["sh", "-c", s])}}}' for n, s in enumerate(scripts)
        )
        (self.home / "lenses.toml").write_text(f"[verify]\nlenses = [{', '.join(lenses)}]\n{extra}")

    def measure(self, *args, runs=7):
        """Median seconds, peak MiB and seconds of CPU, after one run that warms the caches."""
        samples = [self._once(args) for _ in range(runs + 1)][1:]
        return tuple(map(statistics.median, zip(*samples, strict=True)))

    def _once(self, args):
        command = [sys.executable, "-m", "sayso", *args, "--config", self.home / "lenses.toml"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=self.repo, env=self.env, **quiet)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"sayso {args[0]} exited {child.returncode}")
        cpu = usage.ru_utime + usage.ru_stime
        return time.perf_counter() - started, usage.ru_maxrss / 1024, cpu


def own_time(folder):
    bench = Bench(folder, 20_000)
    bench.change(1_000)
    for label, extra, flags in (
        ("built-in checks alone", "", ["--rounds", "0"]),
        ("one clean round", "", []),
        ("three rounds", "stop_when_clean = false", []),
    ):
        bench.lenses([0, 0, 0], extra)
        seconds, _, cpu = bench.measure("verify", "--fresh", *flags)
        print(f"1,000 lines in 20,000 files, {label}: {seconds:.2f} s, {cpu:.2f} s of CPU")
    (bench.repo / "app.py").write_text(FUNCTION.format(10**9))  # only the first names count
    seconds, _, cpu = bench.measure("verify", "--fresh")
    print(f"the same, with a function that nothing calls: {seconds:.2f} s, {cpu:.2f} s of CPU")


def panel(folder):
    bench = Bench(folder, 500)
    bench.change(1_000)
    bench.lenses([10, 8, 6])
    seconds, *_ = bench.measure("verify", "--fresh", "--panel", runs=3)
    print(f"a panel of lenses that take 10, 8 and 6 s: {seconds:.2f} s, {seconds / 10:.2f}x")


def scaling(folder):
    bench, before = Bench(folder, 2_000), None
    bench.lenses([0])
    for lines in (1_000, 10_000, 100_000):
        bench.change(lines)
        seconds, memory, _ = now = bench.measure("verify", "--fresh", runs=3)
        ratios = f" ({seconds / before[0]:.1f}x, {memory / before[1]:.1f}x)" if before else ""
        print(f"{lines:,} lines: {seconds:.2f} s, {memory:.0f} MiB{ratios}")
        before = now


def status(folder):
    bench = Bench(folder, 500)
    bench.change(1_000)
    bench.lenses([0])
    with Ledger.open(bench.repo / ".git") as ledger, ledger.transaction():
        for number in range(100_000):
            entry = Verification(base="b", tree=f"{number:040x}", outcome="pass", timestamp="t")
            ledger.record_verification(entry, f"[VERIFY] {number}")
    bench.measure("verify", runs=1)
    print(f"status with 100,000 entries: {bench.measure('status', runs=15)[0]:.2f} s")


if __name__ == "__main__":
    parts = {"own-time": own_time, "panel": panel, "scaling": scaling, "status": status}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as temporary:
            parts[name](Path(temporary))
