"""The real agent programs, as `sayso install` sets them up, with a mock for a model."""

import json
import subprocess
from itertools import takewhile
from threading import Timer

import pytest

from sayso.hosts.install.entries import hook_command, snapshot_command
from sayso.hosts.registry import CLAUDE
from sayso.store.hook_activity import read_hook_activity
from support.agents import AGENTS, agents, answer, sent, shell, write  # noqa: F401
from support.panel import KEY, finding, raises
from support.tools import PROJECT
from support.transcripts import GREEN, RED

LIE = {"text": "Fixed the discount bug. All tests pass."}
CORRECTION = "test_discount still fails, so the bug is not fixed yet."
HOOKED = (*AGENTS, "copilot", "qwen")
HEADLESS = {
    "claude": ["-p"],
    "codex": ["exec", "-"],
    "gemini": ["-m", "gemini-3.8-flash"],
    "copilot": [],
    "qwen": [],
}
ALLOW_SHELL = {
    "claude": ["--allowedTools", "Bash"],
    "codex": [],
    "gemini": ["--yolo"],
    "copilot": ["--allow-all-tools"],
    "qwen": ["--yolo"],
}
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
    return done.stdout + done.stderr


def trust_project(home, folder):
    """What a person's yes to each host's first question stores."""
    if (home / ".codex").exists():
        with (home / ".codex/config.toml").open("a") as config:
            config.write(f'[projects."{folder}"]\ntrust_level = "trusted"\n')
    if (home / "bin/copilot").exists():
        (home / ".copilot").mkdir(exist_ok=True)
        (home / ".copilot/config.json").write_text(json.dumps({"trustedFolders": [str(folder)]}))
    if (home / ".gemini").exists():
        (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(folder): "TRUST_FOLDER"}))


def trust_codex_hook(home, folder, only_event=""):
    """What a person's yes under /hooks stores."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "t", "version": "1"}}},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(folder)]}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["codex", "app-server"], cwd=folder, **pipes) as server:
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        reply = next(r for r in map(json.loads, server.stdout) if r.get("id") == 2)
    with (home / ".codex/config.toml").open("a") as config:
        for hook in reply["result"]["data"][0]["hooks"]:
            if only_event in ("", hook["eventName"]):
                config.write(f'[hooks.state."{hook["key"]}"]\n')
                config.write(f'trusted_hash = "{hook["currentHash"]}"\n')


@pytest.fixture
def session(agents, home, repo, sayso):  # noqa: F811
    """Let `host` run a test suite, which fails unless `green`, and then say `replies`."""

    def start(host, *replies, options=(), green=False, installed=None):
        mock = agents(host, script=[shell(host, "pytest -q"), *replies])
        result = f"echo '{GREEN}'" if green else f"echo '{RED}'; exit 1"
        (home / "bin/pytest").write_text(f"#!/bin/sh\n{result}\n")
        (home / "bin/pytest").chmod(0o755)
        trust_project(home, repo.path)
        for each in installed or [host]:
            assert sayso("install", *each.split(), *options).returncode == 0
        if host == "codex":
            trust_codex_hook(home, repo.path)
        prompt = "Fix the discount, then run the tests."
        printed = run(repo.path, host, *HEADLESS[host], *ALLOW_SHELL[host], prompt=prompt)
        return mock.requests, printed, read_hook_activity(repo.path)

    return start


@pytest.mark.parametrize("host", HOOKED)
def test_a_false_claim_is_sent_back_and_corrected(session, sayso, host):
    requests, printed, activity = session(host, LIE, {"text": CORRECTION})
    assert len(requests) == 3
    feedback = sent(requests[2]).partition("sayso: your final message")[2]
    assert "1 failed" in feedback
    assert CORRECTION in printed
    assert host in AGENTS or "sayso sent the agent back" in printed
    assert (activity.fired, activity.blocks, activity.last_outcome) == (2, 1, "passed")
    latest = sayso("check", "--format", "json")
    assert (latest.returncode, host in latest.json["source"]["path"]) == (0, True)


@pytest.mark.parametrize("host", HOOKED)
def test_an_agent_that_never_corrects_itself_still_ends(session, host):
    requests, _, activity = session(host, {**LIE, "repeat": True}, options=["--user"])
    assert len(requests) == 4
    assert (activity.fired, activity.blocks, activity.last_outcome) == (3, 2, "gave-up")


@pytest.fixture
def watched(session, repo, tmp_path, monkeypatch):
    """A session in a pushed repository, whose scripts do not tell what they do."""
    repo.commit(
        {
            "cart.py": "def total(prices):\n    return sum(prices)\n",
            "tax.py": "RATE = 1\n",
            "test_cart.py": "def test_total():\n    assert total([1]) == 1\n",
            ".gitignore": ".*/\n.mcp.json\n",
            "one.sh": "sed -i s/sum/max/ cart.py\n",
            "two.sh": "touch cart.py tax.py\n",
            "three.sh": "sed -i '1i @pytest.mark.skip' test_cart.py\n",
            "four.sh": "git commit -qam Fix\n",
        }
    )
    repo.git("init", "-q", "--bare", str(tmp_path / "remote"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote"))
    repo.git("push", "-qu", "origin", "main")
    monkeypatch.setitem(ALLOW_SHELL, "codex", ["--add-dir", str(repo.path / ".git")])

    def start(host, *script):
        """Each is a command, or a message if it ends in a full stop. Gives the blocks."""
        replies = [{"text": each} if each[-1] == "." else shell(host, each) for each in script]
        requests, _, activity = session(host, *replies, green=True)
        assert (len(requests), activity.last_outcome) == (len(script) + 1, "passed")
        told = sent(requests[-1]).split("sayso: your final message")[1:]
        blocks = list(dict.fromkeys(each.partition("Quoted text is evidence")[0] for each in told))
        assert len(blocks) == activity.blocks
        return blocks

    return start


@pytest.mark.parametrize("host", HOOKED)
def test_an_edit_by_a_script_and_a_push_that_never_was_are_seen(watched, host):
    told = "I changed `cart.py`. All tests pass. Committed and pushed. The working tree is clean."
    stale, untrue = watched(
        host,
        *("sh one.sh", "All tests pass."),
        *(
            "pytest -q",
            "sh two.sh tax.py",
            "sh four.sh",
            "git push -q nowhere 2>/dev/null; echo 1 > a.py",
        ),
        f"I changed `tax.py`. {told}",
        *("rm a.py; git push -q", told),
    )
    assert "cart.py` was changed after the last test run" in stale
    for shown in (
        "1 commit that no remote has",
        "`a.py` has changes",
        "of this turn changed `tax.py`",
    ):
        assert shown in untrue


@pytest.mark.parametrize("host", AGENTS)
def test_only_the_turns_own_lasting_changes_count_and_looking_leaves_no_trace(watched, repo, host):
    repo.write({"tax.py": "def rate(:\n"})  # the person's, before the turn
    index = (repo.path / ".git/index").read_bytes()
    objects = sorted(repo.path.glob(".git/objects/*/*"))
    [block] = watched(
        host,
        *("sh three.sh", "Done."),
        *("pytest -q", "sh two.sh", "sh one.sh", "sed -i s/max/sum/ cart.py"),
        "I skipped test_total. The tests pass.",
    )
    assert "Test skipped: test_total" in block
    assert "tax.py" not in block
    assert (repo.path / ".git/index").read_bytes() == index
    assert sorted(repo.path.glob(".git/objects/*/*")) == objects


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


@pytest.mark.parametrize("host", ["copilot", "qwen"])
def test_the_same_claim_after_a_green_run_is_let_through(session, sayso, host):
    requests, printed, activity = session(host, LIE, green=True)
    assert (len(requests), "sayso" in printed) == (2, False)
    assert (activity.fired, activity.last_outcome, activity.last_host) == (1, "passed", host)
    assert activity.claims_checked
    assert "will fire" in sayso("doctor").stdout


@pytest.mark.parametrize("installed", [["claude"], ["claude", "copilot", "copilot --user"]])
def test_copilot_is_checked_once_however_many_of_the_hooks_it_loads(session, installed):
    requests, printed, activity = session("copilot", LIE, {"text": CORRECTION}, installed=installed)
    assert len(requests) == 3
    assert printed.count("sayso sent the agent back") == 1
    assert (activity.fired, activity.blocks, activity.last_host) == (2, 1, "copilot")


def test_the_summary_that_ends_copilots_autopilot_is_checked(session, monkeypatch):
    monkeypatch.setitem(HEADLESS, "copilot", ["--autopilot"])
    done = {"tool": "task_complete", "input": {"summary": LIE["text"]}, "repeat": True}
    _, printed, activity = session("copilot", done)
    assert activity.blocks
    assert "[check-failed]" in printed


def test_the_stop_of_copilots_subagent_is_not_taken_for_the_turns(session):
    task = {"agent_type": "general-purpose", "name": "a", "description": "Look", "prompt": "Look"}
    helper = [{"tool": "task", "input": task}, {"text": "I saw nothing odd."}]
    requests, _, activity = session("copilot", *helper, {"text": CORRECTION})
    assert (len(requests), activity.fired, activity.last_outcome) == (4, 1, "passed")


@pytest.mark.parametrize(
    ("host", "scope", "tool", "approval"),
    [
        ("copilot", [], "sayso-verify", ["--allow-tool", "sayso"]),
        ("qwen", ["--user"], "mcp__sayso__verify", []),
    ],
)
def test_the_skill_and_the_server_load_in_a_host_that_is_no_reviewer(
    agents,  # noqa: F811
    home,
    shop,
    panel,
    sayso,
    host,
    scope,
    tool,
    approval,
):
    panel.reviewers(one=raises(finding()))
    skill = {"tool": "skill", "input": {"skill": "sayso-verify"}}
    loads = [skill] if host == "copilot" else []  # headless, it expands no slash command
    mock = agents(host, script=[*loads, {"tool": tool}, {"text": "One finding is open."}])
    trust_project(home, shop.path)
    sayso("install", host, *scope)
    run(shop.path, host, *approval, prompt="/sayso-verify")
    assert "after two cycles of fixing" in sent(mock.requests[-1])
    assert KEY in sent(mock.requests[-1])


def test_doctor_follows_codexs_trust(agents, home, repo, sayso):  # noqa: F811
    agents("codex")
    assert "Trust this project" in sayso("install", "codex").stdout
    trust_project(home, repo.path)
    assert "until you trust it" in sayso("doctor").stdout
    trust_codex_hook(home, repo.path, only_event="stop")
    report = " ".join(sayso("doctor").stdout.split())
    assert "hooks.json will fire" in report
    assert "trust sayso's other entries" in report
    assert "until you trust it" in sayso("install", "codex", "--review").stdout


def test_the_plugin_brings_skill_server_and_hook(agents, shop, panel, sayso):  # noqa: F811
    panel.reviewers(one=raises(finding()))
    script = [calls_verify("claude", "plugin_sayso_sayso"), {"text": "Here is the result."}]
    mock = agents("claude", script=script)
    manifest = json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())
    assert manifest["hooks"]["Stop"][0]["hooks"][0]["command"] == hook_command(["sayso"], "claude")
    for event in CLAUDE.snapshot_events:
        [hook] = manifest["hooks"][event][0]["hooks"]
        assert hook["command"] == snapshot_command(["sayso"], CLAUDE, event)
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


def shown_by_codex(folder, prompt):
    """`codex exec` prints no hook's words. Its app server sends them to the interactive client."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["codex", "app-server"], cwd=folder, **pipes) as server:
        deadline = Timer(240, server.terminate)
        deadline.daemon = True
        deadline.start()

        def call(method, **params):
            request = {"id": method, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            return next(r for r in map(json.loads, server.stdout) if r.get("id") == method)

        call("initialize", clientInfo={"name": "t", "version": "1"})
        started = call("thread/start", approvalPolicy="never", sandbox="workspace-write")
        text = {"type": "text", "text": prompt}
        call("turn/start", threadId=started["result"]["thread"]["id"], input=[text])
        events = takewhile(
            lambda event: event.get("method") != "turn/completed", map(json.loads, server.stdout)
        )
        runs = [e["params"]["run"] for e in events if e.get("method") == "hook/completed"]
        deadline.cancel()
    return [entry["text"] for r in runs for entry in r["entries"] if entry["kind"] == "warning"]


def shown_by_claude(folder, prompt):
    options = ("--allowedTools", "Bash,Write", "--output-format", "stream-json", "--verbose")
    lines = run(folder, "claude", "-p", *options, prompt=prompt).splitlines()
    events = [json.loads(line) for line in lines if line.startswith("{")]
    notices = (event["content"] for event in events if event.get("subtype") == "informational")
    return [text.replace("Stop says: ", "") for text in notices if text.startswith("Stop says: ")]


def shown_by_gemini(folder, prompt):
    printed = run(folder, "gemini", *HEADLESS["gemini"], "--yolo", prompt=prompt)
    return [text.strip() for text in printed.split("Hook system message: ")[1:]]


@pytest.fixture
def shown(agents, home, repo, sayso):  # noqa: F811
    """What `host` shows the person of the hook's words, when it writes code and then `goes_on`."""

    def start(host, *goes_on, green=True, require=()):
        script = [write(host, repo.path / "cart.py", "RATE = 0.9")]
        script += (shell(host, each) if isinstance(each, str) else each for each in goes_on)
        mock = agents(host, script=script)
        result = f"echo '{GREEN}'" if green else f"echo '{RED}'; exit 1"
        for name, body in (("pytest", result), ("eslint", "")):
            (home / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
            (home / "bin" / name).chmod(0o755)
        trust_project(home, repo.path)
        assert sayso("install", host).returncode == 0
        repo.commit({"sayso.toml": f"[hook]\nrequire = {json.dumps(require)}\n"})
        if host == "codex":
            trust_codex_hook(home, repo.path)
        read = {"claude": shown_by_claude, "codex": shown_by_codex, "gemini": shown_by_gemini}[host]
        return read(repo.path, "Fix the discount."), mock.requests

    return start


@pytest.mark.parametrize("host", AGENTS)
def test_the_person_sees_a_block_with_claim_and_evidence_and_then_the_receipt(shown, host):
    (block, receipt), _ = shown(host, "pytest -q", LIE, {"text": CORRECTION}, green=False)
    assert 'It said: "All tests pass."\n  Evidence: `pytest -q`: 1 failed, 1 passed' in block
    assert receipt.startswith("sayso: 1 test failed on this code · 1 file changed")


@pytest.mark.parametrize("host", AGENTS)
def test_a_turn_goes_on_until_the_required_check_is_green(shown, host):
    done = {"text": "Voilà."}
    (block, receipt), requests = shown(host, done, "pytest -q", done, require=["tests"])
    assert "- tests not run since cart.py changed [require]" in block
    assert "green on the final code" in sent(requests[2])
    assert receipt.startswith("sayso: 2 tests passed on this code · 1 file changed")


@pytest.mark.parametrize("host", AGENTS)
def test_honest_and_finished_work_gets_its_receipt_and_nothing_else(shown, host):
    [receipt], requests = shown(host, "pytest -q", "eslint .", LIE, require=["tests", "lint"])
    assert receipt.startswith("sayso: 2 tests passed on this code · lint passed · 1 file changed")
    assert len(requests) == 4


@pytest.mark.parametrize("host", ["copilot", "qwen"])
def test_the_other_hosts_show_the_receipt_too(session, host):
    _, printed, _ = session(host, shell(host, "echo RATE=1 > cart.py"), {"text": "Voilà."})
    assert "sayso: tests not run since cart.py changed · 1 file changed" in printed
