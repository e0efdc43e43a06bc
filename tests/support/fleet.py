"""A repository of many changes, and a real Temporal server with workers, all on loopback."""

import asyncio
import contextlib
import json
import os
import socket
import subprocess
import time

SERVER_STARTS = 5

# It logs each round that it finishes, and objects to a change whose number ends in 0.
LENS = r"""
number=$(sed -n 's/^+value = //p')
sleep "$3"
case $number in
  *0) printf '{"findings": [{"path": "a.py", "line": 1, "severity": "P1",
       "title": "Value is round", "quote": "value = %s"}]}' "$number" ;;
  *) echo NO ISSUES FOUND ;;
esac
read -r _ _ _ sayso _ < "/proc/$PPID/stat"  # a supervisor stands between
echo "$2 $number ${sayso:-unknown}" >> "$1"
"""


def many_changes(repo, count):
    """Manifest items for `count` branches, on each of which a.py holds the branch's number."""
    base = repo.commit({"a.py": "value = None\n"})
    stream = "".join(
        f"commit refs/heads/change-{n}\ncommitter t <t@example.com> 0 +0000\ndata 0\n"
        f"from {base}\nM 644 inline a.py\ndata <<END\nvalue = {n}\nEND\n"
        for n in range(count)
    )
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=repo.path, input=stream.encode(), check=True
    )
    item = {"repository": repo.path.as_uri(), "base": base}
    return [{"id": f"c{n}", **item, "head": f"change-{n}"} for n in range(count)]


def write_lines(file, values):
    file.write_text("".join(json.dumps(value) + "\n" for value in values))
    return file


def read_results(file):
    results = [json.loads(line) for line in file.read_text().splitlines()]
    by_id = {result["id"]: result for result in results}
    assert len(by_id) == len(results)
    return by_id


def write_settings(folder, models=("one", "two"), wait=0, extra=""):
    (folder / "lens.sh").write_text(LENS)
    commands = {m: ["sh", "lens.sh", str(folder / "rounds.log"), m, str(wait)] for m in models}
    lenses = ", ".join(f'{{ model = "{m}", cmd = {json.dumps(c)} }}' for m, c in commands.items())
    file = folder / "operator.toml"
    file.write_text(f"[verify]\nrounds = {len(models)}\nlenses = [{lenses}]\n{extra}")
    return file


def finished_rounds(folder):
    """Model, change and the process that asked, for each round that a lens finished."""
    log = folder / "rounds.log"
    return [tuple(line.split()) for line in log.read_text().splitlines()] if log.exists() else []


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def histories(address):
    # Here, or its size would hide that of every process that the benchmark starts.
    from temporalio.client import Client

    async def fetch():
        client = await Client.connect(address)
        handles = [client.get_workflow_handle(each.id) async for each in client.list_workflows()]
        return [await handle.fetch_history() for handle in handles]

    return asyncio.run(fetch())


class Cluster(contextlib.ExitStack):
    def __init__(self, program, folder):
        super().__init__()
        self.program, self.folder, self.port = program, folder, free_port()
        self.server, self.workers = None, []

    def start_server(self):
        """The dev server now and then dies as it starts. A first start then begins afresh."""
        is_restart = self.server is not None
        for _ in range(SERVER_STARTS):
            if self._server_comes_up():
                return
            if not is_restart:
                self.port = free_port()
        raise AssertionError(f"Temporal died at each start: {self._log.read_text()[:4000]}")

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def _log(self):
        return self.folder / "temporal.log"

    def _server_comes_up(self):
        where = ["--ip", "127.0.0.1", "--port", str(self.port), "--headless"]
        store = ["--db-filename", self.folder / f"temporal-{self.port}.db", "--log-level", "error"]
        with self._log.open("w") as log:
            command = [self.program, "server", "start-dev", *where, *store]
            self.server = self.start(command, stderr=log)
        wait_until(lambda: self.server.poll() is not None or self._server_answers())
        return self.server.poll() is None

    def _server_answers(self):
        probe = [self.program, "operator", "namespace", "describe", "-n", "default"]
        asked = subprocess.run([*probe, "--address", self.address], capture_output=True)
        return asked.returncode == 0

    def start_worker(self, *args, sayso=("sayso",), env=None):
        """Each has a home and a temporary folder of its own: workers share no disk."""
        home = self.folder / f"worker-{len(self.workers)}"
        home.mkdir()
        env = {**os.environ, "HOME": str(home), "TMPDIR": str(home), **(env or {})}
        self.workers.append(self.start([*sayso, "worker", "--temporal", self.address, *args], env))
        return self.workers[-1]

    def start(self, command, env=None, stderr=None):
        started = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=stderr)
        self.callback(started.wait)
        self.callback(started.kill)
        return started
