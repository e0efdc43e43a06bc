"""`sayso mcp` as a process of its own, from the official SDK's client."""

import json
import os
import signal
import subprocess

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from support.panel import CLEAN, FIXED_CART, KEY, finding, judges, raises
from support.repos import Repo
from support.transcripts import RED, bash, calls, save, user

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


def connect(folder, *options, **client):
    arguments = ["mcp", *options]
    return Client(
        StdioServerParameters(command="sayso", args=arguments, cwd=folder, env=dict(os.environ)),
        **client,
    )


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return result.content[0].text if result.is_error else result.structured_content


async def until(condition):
    with anyio.fail_after(60):
        while not condition():
            await anyio.sleep(0.05)


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


async def test_the_clients_name_tells_the_author(shop, panel):
    panel.reviewers(gpt=CLEAN, claude=CLEAN)
    codex = Implementation(name="codex-mcp-client", version="1")
    async with connect(shop.path, client_info=codex) as client:
        assert (await call(client, "verify"))["reviewed_by"] == ["gpt", "claude"]


async def test_verify_verdict_status_and_memory(shop, panel):
    panel.reviewers(one=raises(finding()), two=raises(finding()))
    panel.set(auto_fix=True)
    panel.fixer({"write": {"cart.py": FIXED_CART}})
    panel.judge(judges())
    events = []

    async def note(progress, total, message):
        events.append(message)

    async with connect(shop.path, "--author", "claude") as client:
        tools = (await client.list_tools()).tools
        assert {t.name for t in tools} == {"verify", "check", "verdict", "status", "memory_search"}
        assert all(tool.output_schema and tool.description for tool in tools)
        assert (await call(client, "status"))["outcome"] == "unverified"

        result = await client.call_tool("verify", {"goal": "Discount"}, progress_callback=note)
        report = result.structured_content
        assert (report["outcome"], report["reviewed_by"]) == ("fail", ["one", "two"])
        assert [(f["key"], f["place"]) for f in report["findings"]] == [(KEY, "cart.py:7")]
        assert any("one" in event for event in events)
        assert panel.calls("fix") == []

        remembered = await call(client, "memory_search", query="applied twice")
        assert "cart.py" in json.dumps(remembered["entities"])
        assert "no finding has the key" in await call(client, "verdict", key="nothing")
        assert (await call(client, "verdict", key=KEY))["verdict"] == "DISMISS_VERIFIED"
        assert (await call(client, "status"))["outcome"] == "pass"


async def test_an_agent_cannot_bring_its_own_programs(shop, panel, tmp_path):
    panel.reviewers(one=raises(finding()))
    panel.judge(judges("ACTIONABLE"))
    own = f"{{ model = 'mine', cmd = {json.dumps(panel.lens('mine', CLEAN)['cmd'])} }}"
    settings = f"verify.lenses = [{own}]\nverdict.judge = {own}\n"
    async with connect(shop.path) as client:
        shop.write({"sayso.toml": settings})
        shop.git("add", "sayso.toml")
        shop.git("commit", "-qm", "Choose my own judges")
        report = await call(client, "verify", base="HEAD", config="sayso.toml")
        assert (report["outcome"], "settings differ" in report["notes"][0]) == ("fail", True)
        assert (await call(client, "verdict", key=KEY))["verdict"] == "FIX_REQUIRED"
        assert "mine" not in panel.called

        Repo.create(shop.path / "nested").commit({"sayso.toml": settings})
        assert "is no worktree" in await call(client, "verify", folder="nested")
        shop.git("worktree", "add", "-q", str(tmp_path / "other"))
        elsewhere = await call(client, "status", folder=str(tmp_path / "other"), base="HEAD")
        assert elsewhere["outcome"] == "nothing-to-verify"


async def test_the_persons_ignored_settings_file_counts(shop, panel):
    cmd = json.dumps(panel.lens("local", CLEAN)["cmd"])
    settings = f"verify.lenses = [{{ model = 'local', cmd = {cmd} }}]"
    shop.write({".git/info/exclude": "sayso.toml\n", "sayso.toml": settings})
    async with connect(shop.path) as client:
        report = await call(client, "verify")
    assert (report["outcome"], report["reviewed_by"]) == ("pass", ["local"])


async def test_check_reads_the_turn_in_progress_and_needs_no_repository(tmp_path, home):
    slug = "".join(c if c.isalnum() else "-" for c in str(tmp_path))
    asking = calls("b", "mcp__sayso__check", {"message": "All tests pass."})
    records = [user("Fix it", cwd=str(tmp_path)), *bash("a", "pytest -q", RED, 1), asking]
    save(home / ".claude/projects" / slug / "session.jsonl", records)
    async with connect(tmp_path) as client:
        lie = await call(client, "check", message="All tests pass.")
        assert (lie["passed"], lie["objections"][0]["fails"]) == (False, True)
        assert "1 failed" in json.dumps(lie["objections"])
        steps = [{"tool": "Bash", "input": "pytest", "output": "2 passed in 0.1s", "exit_code": 0}]
        assert (await call(client, "check", message="All tests pass.", steps=steps))["passed"]
        assert "outside a git repository" in await call(client, "verify")


async def test_cancelling_ends_the_reviewer_and_not_the_server(shop, panel):
    panel.reviewers(one={**CLEAN, "sleep": 300})
    async with connect(shop.path) as client:
        async with anyio.create_task_group() as group:
            group.start_soon(call, client, "verify")
            await until(panel.calls)
            group.cancel_scope.cancel()
        await until(lambda: is_gone(panel.calls()[0]["pid"]))
        assert (await call(client, "status"))["outcome"] == "unverified"


@pytest.mark.parametrize("ending", ["input closed", "SIGTERM"])
async def test_no_reviewer_outlives_the_server(shop, panel, ending):
    panel.reviewers(one={**CLEAN, "sleep": 300})
    client = {"name": "test", "version": "1"}
    opening = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 1, "method": "initialize", "params": opening},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "verify", "arguments": {}}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["sayso", "mcp"], cwd=shop.path, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        await until(panel.calls)
        server.send_signal(signal.SIGTERM) if ending == "SIGTERM" else server.stdin.close()
        await until(lambda: is_gone(panel.calls()[0]["pid"]))
        await until(lambda: server.poll() is not None)


def test_without_the_sdk_it_says_what_to_install(sayso, tmp_path):
    (tmp_path / "mcp.py").write_text("raise ModuleNotFoundError('No module named mcp')")
    ran = sayso("mcp", env={"PYTHONPATH": str(tmp_path)})
    assert (ran.returncode, "pip install" in ran.stderr) == (2, True)


async def test_a_refused_call_names_its_cause_and_way_out(shop):
    async with connect(shop.path) as client:
        assert "NUL" in await call(client, "status", base="a\0b")
        assert "pass `steps`" in await call(client, "check", message="Done.")
        assert "limit of" in await call(client, "check", message="x" * 1_000_001, steps=[])
