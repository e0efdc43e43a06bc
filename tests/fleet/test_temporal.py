import asyncio
import contextlib
import socket
import ssl
import subprocess
import threading
from collections import Counter

import pytest

from support.fleet import (
    Cluster,
    finished_rounds,
    free_port,
    histories,
    many_changes,
    read_results,
    wait_until,
    write_lines,
    write_settings,
)
from support.tools import require_tool


@pytest.fixture
def cluster(tmp_path):
    with Cluster(require_tool("temporal"), tmp_path) as cluster:
        cluster.start_server()
        yield cluster


def test_a_killed_worker_and_a_restarted_server_change_no_result(cluster, repo, tmp_path, sayso):
    """The benchmark does the same with 200 changes."""
    manifest = write_lines(tmp_path / "work.jsonl", many_changes(repo, 24))
    settings = ("--config", write_settings(tmp_path, wait=0.3))
    sayso("sweep", manifest, "--results", tmp_path / "local.jsonl", *settings)
    expected = Counter((model, number) for model, number, _ in finished_rounds(tmp_path))
    (tmp_path / "rounds.log").unlink()

    doomed, *_ = (cluster.start_worker(*settings) for _ in range(3))
    results = tmp_path / "fleet.jsonl"
    sweep = cluster.start(
        ["sayso", "sweep", manifest, "--results", results, "--temporal", cluster.address, *settings]
    )
    wait_until(lambda: len(finished_rounds(tmp_path)) >= 6)
    doomed.kill()
    wait_until(lambda: len(finished_rounds(tmp_path)) >= 14)
    cluster.server.kill()
    cluster.server.wait()
    cluster.start_server()

    assert sweep.wait(400) == 1
    assert read_results(results) == read_results(tmp_path / "local.jsonl")
    # What the killed worker had under way was never finished: its lenses outlived it.
    rounds = finished_rounds(tmp_path)
    survivors = Counter((model, number) for model, number, pid in rounds if pid != str(doomed.pid))
    assert survivors <= expected
    assert len(rounds) <= expected.total() + 4


def test_families_have_their_own_queues_and_history_holds_no_diff(cluster, repo, tmp_path, sayso):
    token = "ghp_" + "q7Zr2LxV9mKd4TbN8sWf1HcY6uJp3GeA5oRi"
    base = repo.commit({"a.py": "value = None\n"})
    head = repo.commit({"a.py": "value = 10\n", "b.py": f"unquoted = 1\nTOKEN = '{token}'\n"})
    item = {"id": "c", "repository": "repo", "base": base, "head": head}
    manifest = write_lines(tmp_path / "work.jsonl", [item])
    settings = ("--config", write_settings(tmp_path, extra="[sweep.calls_per_minute]\none = 600\n"))
    sweep = ["sayso", "sweep", manifest, "--temporal", cluster.address, *settings]

    first = cluster.start_worker("--model", "one", *settings)
    interrupted = cluster.start(sweep)
    wait_until(lambda: finished_rounds(tmp_path))
    interrupted.kill()
    interrupted.wait()
    second = cluster.start_worker("--model", "two", *settings)
    assert sayso(*sweep[1:]).returncode == 1
    assert finished_rounds(tmp_path) == [
        ("one", "10", str(first.pid)),
        ("two", "10", str(second.pid)),
    ]

    wait_until(lambda: histories(cluster.address))
    (history,) = histories(cluster.address)
    stored = b"".join(event.SerializeToString() for event in history.events)
    assert b"Value is round" in stored
    assert not any(text.encode() in stored for text in (token, "unquoted", "lens.sh"))

    other = tmp_path / "other.toml"
    other.write_text("[verify]\nrounds = 1\n")
    ran = sayso(*sweep[1:5], "--config", other, "--results", tmp_path / "other.jsonl")
    assert (ran.returncode, "settings differ" in ran.stdout) == (3, True)
    first.terminate()
    assert first.wait(60) == 130


@contextlib.contextmanager
def behind_tls(port, folder):
    """A TLS front for the dev server, which has none of its own. Gives its port and certificate."""
    certificate, key = folder / "server.pem", folder / "server.key"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    request += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    request += ["-addext", "basicConstraints=critical,CA:FALSE"]
    subprocess.run([require_tool("openssl"), *request], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    context.set_alpn_protocols(["h2"])

    async def copy(reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(1 << 16):
                writer.write(data)

    async def forward(outer_reader, outer_writer):
        inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(outer_reader, inner_writer), copy(inner_reader, outer_writer))

    async def serve():
        async with await asyncio.start_server(forward, sock=listener, ssl=context):
            await asyncio.to_thread(done.wait)

    done, listener = threading.Event(), socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=asyncio.run, args=(serve(),), daemon=True).start()
    try:
        yield listener.getsockname()[1], certificate
    finally:
        done.set()


def test_tls_and_an_api_key(cluster, repo, tmp_path, sayso):
    manifest = write_lines(tmp_path / "work.jsonl", many_changes(repo, 1))
    cluster.start_worker()
    with behind_tls(cluster.port, tmp_path) as (port, certificate):
        sweep = ("sweep", manifest, "--temporal", f"127.0.0.1:{port}")
        key = {"TEMPORAL_API_KEY": "dummy-key"}
        untrusted = sayso(*sweep, env=key)
        assert (untrusted.returncode, "dummy-key" in untrusted.stderr) == (2, False)
        trusted = sayso(*sweep, env={**key, "TEMPORAL_TLS_SERVER_CA_CERT_PATH": str(certificate)})
        assert trusted.returncode == 0, trusted.stderr


def test_a_server_that_is_not_there_is_named(sayso):
    address = f"127.0.0.1:{free_port()}"
    ran = sayso("worker", "--temporal", address)
    assert (ran.returncode, f"cannot connect to Temporal at {address}" in ran.stderr) == (2, True)
