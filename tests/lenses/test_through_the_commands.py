"""`sayso verify`, `verdict` and `doctor` with the real claude, codex and gemini."""

import json
import re
import signal
import subprocess
import sys
import time

import pytest

from support.agents import AGENTS, ROUTES, answer, apply_patch, processes_in, sent
from support.panel import CLEAN, FIXED_CART, FLAW, FLAWED_CART, KEY, finding, judges, raises

FAMILIES = {"claude": "claude", "codex": "gpt", "gemini": "gemini"}

each_agent = pytest.mark.parametrize("agent", AGENTS)


def requests_of(agent, mock):
    return [request for request in mock.requests if ROUTES[agent] in request["path"]]


def test_a_stock_setup_gets_a_review_from_all_three(agents, shop, verify, home):
    found = {"findings": [finding()]}
    mock = agents(*AGENTS, script=[answer(agent, found) for agent in AGENTS])
    shop.write({"GEMINI.md": "PLANTED\n", "AGENTS.md": "PLANTED\n", "CLAUDE.md": "PLANTED\n"})

    report = verify("cart.py")

    assert report["reviewed_by"] == ["claude", "gpt", "gemini"]
    [agreed] = report["findings"]
    assert (agreed["key"], agreed["confidence"], len(agreed["models"])) == (KEY, "high", 3)
    for agent in AGENTS:
        [request] = requests_of(agent, mock)
        assert FLAW in sent(request)
        assert "PLANTED" not in sent(request)
    assert shop.read("cart.py") == FLAWED_CART
    assert mock.strays == []
    assert list((home / "tmp").iterdir()) == []


@pytest.mark.parametrize(
    ("reply", "status"), [(CLEAN, "clean"), (raises(finding()), "findings")], ids=["clean", "json"]
)
def test_plain_text_is_a_review_too(reply, status, agents, shop, verify):
    agents(*AGENTS, script=[{**reply, "repeat": True}])
    assert [each["status"] for each in verify("--panel")["rounds"]] == [status] * 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 401}, "401"),
        ({"status": 429}, "429"),
        ({**CLEAN, "cut": True}, "lost|disconnected"),
        ({**CLEAN, "delay": 60}, "timed out after 6 s"),
    ],
    ids=["401", "429", "cut", "hang"],
)
def test_a_fault_that_never_clears_is_incomplete(fault, cause, agents, shop, verify, panel, home):
    mock = agents(*AGENTS, script=[{**fault, "repeat": True}])
    if "delay" in fault:
        panel.set(timeout=6)

    report = verify("--panel")

    assert (report["outcome"], report["reviewed_by"]) == ("incomplete", [])
    causes = {each["model"]: each["error"] for each in report["rounds"]}
    assert causes.keys() == set(FAMILIES.values())
    assert all(re.search(cause, each) for each in causes.values()), causes
    assert all(len(requests_of(agent, mock)) <= 9 for agent in AGENTS)
    assert list((home / "tmp").iterdir()) == []


@each_agent
def test_a_fix_reaches_the_repository(agent, agents, shop, verify, panel):
    panel.reviewers(mine=[raises(finding()), CLEAN])
    mock = agents(agent, script=[lambda request: mend(agent, request), {"text": "Done."}])

    report = verify("--fix")

    assert [each["status"] for each in report["findings"]] == ["fixed"]
    assert shop.read("cart.py") == FIXED_CART
    assert shop.git("status", "--short") == "M cart.py"
    assert len(mock.requests) == 2


def mend(agent, request):
    old, new = FLAW, FLAW.removesuffix(" * (1 - discount)")
    if agent == "codex":
        patch = f"*** Begin Patch\n*** Update File: cart.py\n@@\n-    {old}\n+    {new}\n"
        return apply_patch(patch + "*** End Patch")
    copy = re.search(r"/\S+/copy\b", sent(request))[0]
    edit = {"file_path": f"{copy}/cart.py", "old_string": old, "new_string": new}
    if agent == "claude":
        return {"tool": "Edit", "input": edit}
    return {"tool": "replace", "input": {**edit, "instruction": "Apply the discount once."}}


@each_agent
def test_a_rebuttal_continues_the_judges_thread(agent, agents, shop, sayso, verify, panel):
    panel.reviewers(mine=raises(finding()))
    verify("--rounds", "1")
    upheld = {**json.loads(judges("ACTIONABLE")["text"]), "reasoning": "FIRST-RULING"}
    dismissed = json.loads(judges()["text"])
    mock = agents(agent, script=[answer(agent, upheld), answer(agent, dismissed)])
    panel.set("verdict", judge={"via": agent})

    first = sayso("verdict", KEY, "--format", "json")
    second = sayso("verdict", KEY, "--rebuttal", "MY-EVIDENCE cart.py:6", "--format", "json")

    assert (first.returncode, first.json["verdict"]) == (1, "FIX_REQUIRED")
    assert (second.returncode, second.json["verdict"]) == (0, "DISMISS_VERIFIED")
    assert first.json["thread"] == second.json["thread"]
    fresh, continued = map(sent, mock.requests)
    assert "FIRST-RULING" not in fresh
    assert "MY-EVIDENCE" not in fresh
    assert all(part in continued for part in (FLAW, "FIRST-RULING", "MY-EVIDENCE"))


@pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")
def test_ctrl_c_ends_all_three_and_removes_their_folders(agents, shop, home):
    mock = agents(*AGENTS, script=[{**CLEAN, "delay": 300, "repeat": True}])
    with subprocess.Popen(["sayso", "verify", "--panel"], cwd=shop.path) as running:
        while len(mock.requests) < 3 and running.poll() is None:
            time.sleep(0.1)
        assert len(processes_in(home / "tmp")) >= 3
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == 130
    assert processes_in(home / "tmp") == []
    assert list((home / "tmp").iterdir()) == []


def test_doctor_tries_each_program_only_when_asked(agents, sayso):
    refused = {"when": ROUTES["gemini"], "status": 401, "repeat": True}
    mock = agents(*AGENTS, script=[refused, {**CLEAN, "repeat": True}])
    assert sayso("doctor").returncode == 0
    assert mock.requests == []

    ran = sayso("doctor", "--live", "--format", "json")

    claude, codex, gemini = ran.json["sections"][0]["checks"]
    assert (claude["state"], codex["state"], gemini["state"]) == ("ok", "ok", "broken")
    assert "401" in gemini["detail"]
    assert codex["payer"] == f"the key in MOCK_API_KEY, at 127.0.0.1:{mock.port}"
    assert ran.returncode == 1
