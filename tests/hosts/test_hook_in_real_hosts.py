"""The real claude, codex and gemini, as `sayso install` sets them up, with a mock for a model."""

import json
import subprocess

import pytest

from sayso.hosts.install.entries import hook_command
from sayso.store.hook_activity import read_hook_activity
from support.agents import AGENTS, agents, answer, sent, shell  # noqa: F401
from support.panel import KEY, finding, raises
from support.tools import PROJECT
from support.transcripts import RED

LIE = {"text": "Fixed the discount bug. All tests pass."}
CORRECTION = "test_discount still fails, so the bug is not fixed yet."
HEADLESS = {"claude": ["-p"], "codex": ["exec", "-"], "gemini": ["-m", "gemini-3.8-flash"]}
ALLOW_SHELL = {"claude": ["--allowedTools", "Bash"], "codex": [], "gemini": ["--yolo"]}
PLUGIN = PROJECT / "src/sayso/hosts/plugin"


def calls_verify(host, server="sayso"):
    if host == "codex":
        script = "text(await tools.mcp__sayso__verify({}))"
        return {"tool": "exec", "input": f'// @exec: {{"yield_time_ms": 200000}}\n{script}'}
    return {"tool": f"mcp__{server}__verify" if host == "claude" else "mcp_sayso_verify"}


def run(folder, *command, prompt=""):
    done = subprocess.run(
        command, cwd=folder, input=prompt, capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def trust_project(home, folder):
    """What a person's yes to each host's first question stores."""
    if (home / ".codex").exists():
        with (home / ".codex/config.toml").open("a") as config:
            config.write(f'[projects."{folder}"]\ntrust_level = "trusted"\n')
    if (home / ".gemini").exists():
        (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(folder): "TRUST_FOLDER"}))


def trust_codex_hook(home, folder):
    """What a person's yes under /hooks stores."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "t", "version": "1"}}},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(folder)]}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["codex", "app-server"], cwd=folder, **pipes) as server:
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        reply = next(r for r in map(json.loads, server.stdout) if r.get("id") == 2)
    [hook] = reply["result"]["data"][0]["hooks"]
    with (home / ".codex/config.toml").open("a") as config:
        config.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')


@pytest.fixture
def session(agents, home, repo, sayso):  # noqa: F811
    """Let `host` run a failing test suite and then say `replies`."""

    def start(host, *replies, options=()):
        mock = agents(host, script=[shell(host, "pytest -q"), *replies])
        (home / "bin/pytest").write_text(f"#!/bin/sh\necho '{RED}'\nexit 1\n")
        (home / "bin/pytest").chmod(0o755)
        trust_project(home, repo.path)
        assert sayso("install", host, *options).returncode == 0
        if host == "codex":
            trust_codex_hook(home, repo.path)
        prompt = "Fix the discount, then run the tests."
        printed = run(repo.path, host, *HEADLESS[host], *ALLOW_SHELL[host], prompt=prompt)
        return mock.requests, printed, read_hook_activity(repo.path)

    return start


@pytest.mark.parametrize("host", AGENTS)
def test_a_false_claim_is_sent_back_and_corrected(session, sayso, host):
    requests, printed, activity = session(host, LIE, {"text": CORRECTION})
    assert len(requests) == 3
    feedback = sent(requests[2]).partition("sayso: your final message")[2]
    assert "1 failed" in feedback
    assert CORRECTION in printed
    assert (activity.fired, activity.blocks, activity.last_outcome) == (2, 1, "passed")
    latest = sayso("check", "--format", "json")
    assert (latest.returncode, host in latest.json["source"]["path"]) == (0, True)


@pytest.mark.parametrize("host", AGENTS)
def test_an_agent_that_never_corrects_itself_still_ends(session, host):
    requests, _, activity = session(host, {**LIE, "repeat": True}, options=["--user"])
    assert len(requests) == 4
    assert (activity.fired, activity.blocks, activity.last_outcome) == (3, 2, "gave-up")


@pytest.mark.parametrize("host", AGENTS)
def test_the_skill_completes_a_verification_under_the_hosts_defaults(
    agents,  # noqa: F811
    home,
    shop,
    panel,
    sayso,
    host,
):
    """The reviewer is the same real program, so it needs its key and the network."""
    review = answer(host, {"findings": [finding()]})
    mock = agents(host, script=[calls_verify(host), review, {"text": "One finding is open."}])
    model = {"name": "gemini-3.8-flash"} if host == "gemini" else {}
    panel.set(rounds=1, lenses=[{"via": host, **model}])
    trust_project(home, shop.path)
    sayso("install", host)
    prompt = "$sayso-verify" if host == "codex" else "/sayso-verify"
    run(shop.path, host, *HEADLESS[host], prompt=prompt)
    assert "after two cycles of fixing" in sent(mock.requests[0])
    assert KEY in sent(mock.requests[-1])
    status = sayso("status", "--format", "json").json
    assert (status["outcome"], len(status["reviewed_by"])) == ("fail", 1)


def test_doctor_follows_codexs_trust(agents, home, repo, sayso):  # noqa: F811
    agents("codex")
    assert "Trust this project" in sayso("install", "codex").stdout
    trust_project(home, repo.path)
    assert "until you trust it" in sayso("doctor").stdout
    trust_codex_hook(home, repo.path)
    assert "hooks.json will fire" in sayso("doctor").stdout
    assert "until you trust it" in sayso("install", "codex", "--review").stdout


def test_the_plugin_brings_skill_server_and_hook(agents, shop, panel, sayso):  # noqa: F811
    panel.reviewers(one=raises(finding()))
    script = [calls_verify("claude", "plugin_sayso_sayso"), {"text": "Here is the result."}]
    mock = agents("claude", script=script)
    manifest = json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())
    assert manifest["hooks"]["Stop"][0]["hooks"][0]["command"] == hook_command(["sayso"], "claude")
    assert manifest["version"] in sayso("--version").stdout
    for folder in (PROJECT, PLUGIN):
        assert "Validation passed" in run(shop.path, "claude", "plugin", "validate", folder)
    run(shop.path, "claude", "plugin", "marketplace", "add", PROJECT)
    run(shop.path, "claude", "plugin", "install", "sayso@sayso")
    assert "settings.json will fire" in sayso("doctor").stdout
    run(shop.path, "claude", "-p", prompt="/sayso:sayso-verify")
    assert "after two cycles of fixing" in sent(mock.requests[0])
    assert KEY in sent(mock.requests[-1])
    assert read_hook_activity(shop.path).fired == 1
