"""Times `sayso memory` on a large graph, and counts what 16 parallel writers leave.

Usage: python benchmarks/memory_speed.py
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SAYSO = str(Path(sys.executable).with_name("sayso"))
ENTITIES = 100_000
WRITERS, WRITES = 16, 10


def memory(graph: Path, *args: str) -> dict:
    env = {"PATH": os.environ["PATH"], "HOME": str(graph.parent), "OMH_MEMORY_FILE": str(graph)}
    command = [SAYSO, "memory", *args, "--format=json"]
    return json.loads(subprocess.check_output(command, env=env, cwd=graph.parent))


def write_graph(graph: Path) -> None:
    with graph.open("w") as file:
        for n in range(ENTITIES):
            notes = [f"path: src/module{n}.py", f"title: Connection {n} is left open on errors"]
            entity = {"name": f"finding-{n}", "entityType": "Finding", "observations": notes}
            print(json.dumps({"type": "entity", **entity}), file=file)
        for n in range(ENTITIES):
            relation = {"from": f"finding-{n}", "to": f"project-{n % 50}", "relationType": "about"}
            print(json.dumps({"type": "relation", **relation}), file=file)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(graph: Path, *args: str) -> str:
    wall, cpu = [], cpu_seconds()
    for _ in range(5):
        started = time.perf_counter()
        memory(graph, *args)
        wall.append(time.perf_counter() - started)
    return f"{statistics.median(wall):.2f} s ({(cpu_seconds() - cpu) / len(wall):.2f} s CPU)"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        large, shared = Path(folder, "large.jsonl"), Path(folder, "shared.jsonl")
        write_graph(large)
        assert len(memory(large, "search", "MODULE4242.py")["entities"]) == 1
        print(f"{ENTITIES:,} entities and as many relations, {large.stat().st_size / 1e6:.0f} MB")
        print("  search, 1 found:    ", timed(large, "search", "MODULE4242.py"))
        print("  search, 1,111 found:", timed(large, "search", "module42"))
        print("  write:              ", timed(large, "add-observation", "finding-7", "seen again"))
        with ThreadPoolExecutor(WRITERS) as pool:
            for n in range(WRITERS * WRITES):
                pool.submit(memory, shared, "add-observation", "shop", f"note {n}")
        kept = memory(shared, "stats")["observations"]
        print(f"{WRITERS} parallel writers: {kept} of {WRITERS * WRITES} observations kept")


if __name__ == "__main__":
    main()
