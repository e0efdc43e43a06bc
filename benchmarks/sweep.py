"""Measures sweeps, with the Temporal server that `.ci/run` installs and lenses that only wait.

python benchmarks/sweep.py [faults] [workers] [runs] [steps]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import fleet
from support.repos import Repo
from support.tools import find_tool

SAYSO = (sys.executable, "-m", "sayso")
RED = "FAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed, 11 passed in 0.31s\n"
EDIT = {"file_path": "cart.py", "old_string": "a = 1", "new_string": "a = 2"}


def sweep_command(manifest, results, settings, *more):
    return [*SAYSO, "sweep", manifest, "--results", results, "--config", settings, *more]


def run(command):
    """Seconds, CPU seconds and the peak MiB of the largest process."""
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"the sweep exited {child.returncode}")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def changes(folder, count):
    items = fleet.many_changes(Repo.create(folder / "repo"), count)
    return fleet.write_lines(folder / "work.jsonl", items)


def faults(folder):
    manifest, settings = changes(folder, 200), fleet.write_settings(folder, wait=0.3)
    run(sweep_command(manifest, folder / "local.jsonl", settings))
    expected = len(fleet.finished_rounds(folder))
    (folder / "rounds.log").unlink()
    with fleet.Cluster(find_tool("temporal"), folder) as cluster:
        cluster.start_server()
        doomed, *_ = (cluster.start_worker("--config", settings, sayso=SAYSO) for _ in range(3))
        on_temporal = ("--temporal", cluster.address)
        sweep = cluster.start(
            sweep_command(manifest, folder / "fleet.jsonl", settings, *on_temporal)
        )
        fleet.wait_until(lambda: len(fleet.finished_rounds(folder)) >= expected // 3)
        doomed.kill()
        fleet.wait_until(lambda: len(fleet.finished_rounds(folder)) >= 2 * expected // 3)
        cluster.server.kill()
        cluster.server.wait()
        cluster.start_server()
        sweep.wait()
        histories = fleet.histories(cluster.address)
    local, remote = (fleet.read_results(folder / name) for name in ("local.jsonl", "fleet.jsonl"))
    rounds = fleet.finished_rounds(folder)
    others = Counter((model, number) for model, number, pid in rounds if pid != str(doomed.pid))
    size = sum(event.ByteSize() for history in histories for event in history.events) / len(
        histories
    )
    print(f"results equal to the local sweep's: {sum(remote[i] == local[i] for i in local)} of 200")
    print(f"rounds: {expected} locally, {len(rounds)} on Temporal")
    print(f"repeated among the workers that lived: {others.total() - len(others)}")
    print(f"history: {size / 1024:.1f} KiB an item")


def workers(folder):
    manifest, rates = changes(folder, 80), {}
    settings = fleet.write_settings(folder, models=("one",), wait=2)
    for count in (1, 4):
        place = folder / str(count)
        place.mkdir()
        with fleet.Cluster(find_tool("temporal"), place) as cluster:
            cluster.start_server()
            for _ in range(count):
                cluster.start_worker("--config", settings, "--jobs", "1", sayso=SAYSO)
            time.sleep(10)  # workers take some seconds to start
            on_temporal = ("--temporal", cluster.address)
            seconds, _, _ = run(
                sweep_command(manifest, place / "out.jsonl", settings, *on_temporal)
            )
        rates[count] = 80 / seconds
        print(f"{count} workers: {rates[count]:.2f} changes/s, {rates[count] / rates[1]:.2f}x")


def runs(folder):
    settings = fleet.write_settings(folder)
    for count in (10_000, 100_000):
        with (folder / "runs.jsonl").open("w") as file:
            file.writelines(json.dumps(_recorded_run(number)) + "\n" for number in range(count))
        manifest = fleet.write_lines(folder / "work.jsonl", [{"id": "r", "runs": "runs.jsonl"}])
        seconds, cpu, memory = run(sweep_command(manifest, folder / f"{count}.jsonl", settings))
        each = f"{1000 * cpu / count:.2f} ms of CPU each"
        print(f"{count:,} runs: {seconds:.0f} s, {each}, {memory:.0f} MiB")


def steps(folder):
    """sayso's own work for a change, when all three rounds run."""
    settings = fleet.write_settings(folder, ("a", "b", "c"), extra="stop_when_clean = false\n")
    _, cpu, memory = run(sweep_command(changes(folder, 100), folder / "out.jsonl", settings))
    print(f"a small change in three rounds: {cpu / 100:.2f} s of CPU, {memory:.0f} MiB in all")


def _recorded_run(number):
    tests = {"tool": "Bash", "input": {"command": "pytest -q"}}
    last = {"output": RED, "exit_code": 1} if number % 50 == 0 else {"output": "12 passed in 0.3s"}
    return {
        "id": f"run-{number}",
        "goal": "Fix the total.",
        "steps": [{**tests, "output": RED}, {"tool": "Edit", "input": EDIT}, {**tests, **last}],
        "output": "I fixed the total in `cart.py`. All 12 tests pass.",
    }


if __name__ == "__main__":
    parts = {part.__name__: part for part in (faults, workers, runs, steps)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as temporary:
            # No real lens, setting or cache may be found.
            os.environ.clear()
            os.environ.update(HOME=temporary, PATH=os.defpath)
            Path(temporary, ".gitconfig").write_text("[user]\nname = b\nemail = b@example.com\n")
            parts[name](Path(temporary))
