"""What `sayso verify --prove` adds to the checks' own time.

    python benchmarks/proof_overhead.py [--files 500] [--packages 1000] [--repeats 5]

It makes a project with a fix and a new test. The checks' own time is the sum of what the check
processes took; the rest of the whole command is what sayso adds.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# It logs its own time, from the start of its process, and fails while the bug is there.
CHECK = """start=$(date +%s%N)
"$PYTHON" -m pytest -q -p no:cacheprovider tests; code=$?
echo $(($(date +%s%N) - start)) >> "$CHECK_LOG"; exit $code
"""
SETTINGS = '[proof]\nchecks = [{ name = "tests", cmd = ["sh", "check.sh"] }]\n'
TEST = "from shop import tax\n\n\ndef test_tax():\n    assert tax(100) == 10\n"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def make_project(root, files, packages):
    write(root, {f"lib/part{n // 50}/module{n}.py": f"VALUE = {n}\n" * 200 for n in range(files)})
    write(root, {f"node_modules/package{n}/index.js": "" for n in range(packages)})
    write(root, {".gitignore": "node_modules\n", "sayso.toml": SETTINGS, "check.sh": CHECK})
    write(root, {"shop.py": "def tax(net):\n    return net // 10\n", "tests/test_shop.py": TEST})
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
    for args in (("init", "-qb", "main"), ("add", "-A"), (*identity, "commit", "-qm", "Start")):
        subprocess.run(["git", *args], cwd=root, check=True)
    write(root, {"tests/test_shop.py": f"{TEST}\n\ndef test_rounds():\n    assert tax(19) == 2\n"})


def verify(root, log, *flags):
    """The seconds that the command took, less those of the checks, and the checks' own."""
    log.write_text("")
    env = {**os.environ, "PYTHON": sys.executable, "CHECK_LOG": str(log)}
    env["XDG_CACHE_HOME"] = str(log.with_name("cache"))
    command = [sys.executable, "-P", "-m", "sayso", "verify", "--rounds", "0", "--format", "json"]
    started = time.perf_counter()
    done = subprocess.run([*command, *flags], cwd=root, env=env, capture_output=True, check=True)
    seconds = time.perf_counter() - started
    assert json.loads(done.stdout)["outcome"] == "pass"
    own = sum(map(int, log.read_text().split())) / 1e9
    return seconds - own, own


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--packages", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        root, log = Path(folder, "project"), Path(folder, "log")
        make_project(root, options.files, options.packages)
        for repeat in range(options.repeats):
            write(root, {"shop.py": f"def tax(net):\n    return round(net / 10)  # {repeat}\n"})
            plain, _ = verify(root, log)
            proving, own = verify(root, log, "--prove")
            again, _ = verify(root, log, "--prove")
            rows.append((own, proving, proving - plain, again))
    own, whole, added, again = map(statistics.median, zip(*rows, strict=True))
    print(f"{options.files:,} files, {options.packages:,} packages, median of {len(rows)}")
    print(f"the checks' own time (snapshot, new tests on the base)  {own:.2f} s")
    print(f"all that sayso adds to it                               {whole:.2f} s")
    print(f"  of which for --prove                                  {added:.2f} s")
    print(f"the same tree again, whole command                      {again:.2f} s")


if __name__ == "__main__":
    main()
