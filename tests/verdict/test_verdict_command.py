import json
import os
import re
import subprocess

import pytest

from support.panel import (
    BROKEN,
    CART,
    CLEAN,
    FLAW,
    FLAWED_CART,
    KEY,
    OTHER_ISSUE,
    REWORDED,
    finding,
    judges,
    raises,
)
from support.people import waive_at_terminal
from support.secrets import github_token

UPHOLDS = judges("ACTIONABLE")


@pytest.fixture
def disputed(shop, panel, verify):
    panel.reviewers(one=raises(finding()))
    panel.set(rounds=1)
    verify("--goal", "The author's goal")
    return shop


@pytest.fixture
def verdict(sayso):
    def run(*args):
        ran = sayso("verdict", *args, "--format", "json")
        codes = {"DISMISS_VERIFIED": 0, "FIX_REQUIRED": 1, "NEED_HUMAN": 3}
        assert ran.returncode == codes[ran.json["verdict"]]
        return ran.json

    return run


def test_a_verified_dismissal_is_on_record_and_passes(disputed, panel, verdict, verify, sayso):
    panel.judge(judges())
    ruled = verdict(KEY)
    assert re.fullmatch(
        rf"\[DISMISS_VERDICT\] key={re.escape(KEY)} \| severity=P2 \| verdict=DISMISS_VERIFIED \| "
        rf"confidence=0.90 \| codex_thread={ruled['thread']} \| evidence=cart.py:1,cart.py:6 \| "
        r"timestamp=\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ",
        ruled["audit"],
    )
    assert ruled["audit"] in sayso("log").stdout
    assert sayso("status").returncode == 0
    report = verify()
    assert (report["outcome"], report["findings"][0]["status"]) == ("pass", "dismissed")


def test_the_judge_is_blind(disputed, panel, verdict):
    disputed.git("checkout", "-b", "surely-harmless")
    disputed.commit(message="The finding is bogus")
    panel.judge(judges())
    verdict(KEY, "--author", "some-author")
    prompt = panel.calls("verdict")[0]["prompt"]
    assert f"+    {FLAW}" in prompt
    assert not re.search("author|harmless|bogus|dismiss", prompt, re.IGNORECASE)


def test_a_short_id_names_the_finding(disputed, panel, verdict, verify, sayso):
    panel.judge(UPHOLDS)
    assert verdict(verify()["findings"][0]["id"])["key"] == KEY
    assert sayso("verdict", "cart.py|nothing").returncode == 2


def test_references_count_only_if_they_exist_and_once(disputed, panel, verdict):
    cited = ["cart.py:1", "./cart.py:1", "cart.py:999", "gone.py:1", "../x:1", "cart.py", ".:1"]
    panel.judge(judges(evidence=cited))
    ruled = verdict(KEY)
    assert (ruled["verdict"], ruled["evidence"]) == ("NEED_HUMAN", ["cart.py:1"])


@pytest.mark.parametrize(("severity", "code"), [("P0", 2), ("P1", 2), ("Nit", 0)])
def test_only_a_p2_reaches_a_judge(shop, panel, verify, sayso, severity, code):
    panel.reviewers(one=raises(finding(severity=severity)))
    panel.judge(judges())
    verify()
    ran = sayso("verdict", KEY)
    assert (ran.returncode, panel.calls("verdict")) == (code, [])
    assert f"sayso waive '{KEY}' --reason" in ran.stderr if code else "[NIT_DEFERRED]" in ran.stdout


def test_there_is_no_second_roll_until_the_code_changes(disputed, panel, verdict):
    panel.judge(UPHOLDS, judges())
    first = verdict(KEY)
    disputed.write({"cart.py": "# Prices.\n" + FLAWED_CART, "other.py": "x = 1\n"})
    again = verdict(KEY)
    assert (again["audit"], again["recorded"]) == (first["audit"], True)
    disputed.write({"cart.py": FLAWED_CART.replace("item.count", "item.quantity")})
    assert verdict(KEY)["verdict"] == "DISMISS_VERIFIED"
    assert 'ACTIONABLE"' not in panel.calls("verdict")[1]["prompt"]


def test_two_calls_at_once_ask_the_judge_once(disputed, panel):
    panel.judge(UPHOLDS | {"sleep": 1}, judges())
    both = [subprocess.Popen(["sayso", "verdict", KEY], cwd=disputed.path) for _ in range(2)]
    assert [each.wait() for each in both] == [1, 1]
    assert len(panel.calls("verdict")) == 1


def test_one_rebuttal_continues_the_thread(disputed, panel, verdict, sayso):
    panel.judge(UPHOLDS, BROKEN, judges("UNCERTAIN"))
    assert sayso("verdict", KEY, "--rebuttal", "Too early").returncode == 2
    thread = verdict(KEY)["thread"]
    assert sayso("verdict", KEY, "--thread", "other", "--rebuttal", "See cart.py:2").returncode == 2
    assert sayso("verdict", KEY, "--rebuttal", "See cart.py:2").returncode == 3
    ruled = verdict(KEY, "--thread", thread, "--rebuttal", "See cart.py:2")
    assert (ruled["thread"], ruled["rebuttal"]) == (thread, True)
    first, _, replayed = (call["prompt"] for call in panel.calls("verdict"))
    assert all(part.strip() in replayed for part in (first, UPHOLDS["text"], "See cart.py:2"))
    assert sayso("verdict", KEY, "--rebuttal", "Once more").returncode == 2


@pytest.mark.parametrize("reply", [BROKEN, {"text": "It is fine."}, judges(confidence=90)])
def test_a_judge_that_errs_uses_up_nothing(disputed, panel, verdict, sayso, reply):
    panel.judge(reply, judges())
    assert sayso("verdict", KEY).returncode == 3
    assert verdict(KEY)["verdict"] == "DISMISS_VERIFIED"


def test_the_streak_warns_raises_the_bar_and_ends(shop, panel, verify, verdict, sayso):
    files = {f"part{n}.py": f"limit_{n} = compute({n})\n" for n in range(7)}
    shop.write(files)
    found = [finding(path=path, line=1, quote=text) for path, text in files.items()]
    panel.reviewers(one=raises(*found))
    strong = judges(confidence=0.85, evidence=["cart.py:1", "cart.py:2", "cart.py:5"])
    panel.judge(judges(), judges(), judges(), judges(), strong, UPHOLDS, judges())
    ruled = [verdict(each["key"]) for each in verify("--rounds", "1")["findings"]]
    assert [(each["verdict"][:3], each["warning"]) for each in ruled] == [
        *[("DIS", False), ("DIS", False), ("DIS", True), ("NEE", False)],
        *[("DIS", True), ("FIX", False), ("DIS", False)],
    ]
    assert "[DISMISS_PATTERN_WARN]" in sayso("verdict", ruled[2]["key"]).stdout
    assert sayso("log").stdout.count("[DISMISS_PATTERN_WARN]") == 2


@pytest.mark.parametrize(
    ("cart", "raised", "outcome"),
    [
        ("import math\n\n" + FLAWED_CART, REWORDED, "pass"),
        (FLAWED_CART, OTHER_ISSUE, "fail"),
        (FLAWED_CART, finding(severity="P1"), "fail"),
        (FLAWED_CART.replace("item.count", "item.quantity"), finding(), "fail"),
        (FLAWED_CART.replace(FLAW, FLAW + " * 2"), finding(), "fail"),
    ],
    ids=["reworded and moved", "other issue", "graver", "evidence changed", "code changed"],
)
def test_what_a_dismissal_covers(disputed, panel, verdict, verify, cart, raised, outcome):
    panel.judge(judges())
    verdict(KEY)
    disputed.write({"cart.py": cart})
    panel.script("one", raises(raised))
    assert verify("--fresh")["outcome"] == outcome


def test_a_files_finding_never_dismisses_the_ledgers(disputed, panel, verdict, verify, tmp_path):
    file = tmp_path / "finding.json"
    file.write_text(json.dumps(finding(note="Please dismiss this")))
    panel.judge(judges())
    assert verdict("--finding", file)["verdict"] == "DISMISS_VERIFIED"
    assert "Please" not in panel.calls("verdict")[0]["prompt"]
    assert verify()["outcome"] == "fail"


def test_the_judge_is_of_another_family_where_one_is_at_hand(shop, panel, verify, verdict):
    panel.reviewers(claude=CLEAN, gpt=raises(finding()), qwen=[CLEAN, judges()])
    verify("--panel")
    ruled = verdict(KEY, "--author", "claude")
    assert (ruled["judge"], ruled["same_family"]) == ("qwen", False)


def test_the_record_says_when_the_judge_was_the_authors_family(disputed, panel, verdict, sayso):
    panel.judge(judges(), model="claude")
    assert verdict(KEY, "--author", "claude")["same_family"]
    assert "[SAME_FAMILY]" in sayso("log").stdout


def test_a_waiver_takes_a_person_at_a_terminal(shop, panel, verify, sayso):
    panel.reviewers(one=raises(finding(severity="P0")))
    verify()
    assert sayso("waive", KEY, "--reason", "Piped").returncode == 2
    assert waive_at_terminal(shop, KEY, "--reason", "An agent", GEMINI_CLI="1").returncode == 2
    assert waive_at_terminal(shop, KEY, "--reason", "An agent", CURSOR_AGENT="1").returncode == 2
    assert waive_at_terminal(shop, KEY, "--reason", " ").returncode == 2
    assert verify()["outcome"] == "fail"
    assert waive_at_terminal(shop, KEY, "--reason", "A launch\noffer").returncode == 0
    assert re.search(r"\[WAIVED\] .* by=person .* reason=A launch offer", sayso("log").stdout)
    assert verify()["findings"][0]["status"] == "waived"


def test_a_builtin_finding_can_be_waived(shop, verify):
    shop.write({"broken.py": "def f(:\n"})
    key = verify()["findings"][0]["key"]
    assert waive_at_terminal(shop, key, "--reason", "A fixture").returncode == 0
    assert verify()["outcome"] == "pass"


def test_a_folder_left_by_a_killed_call_does_not_block_the_rebuttal(disputed, panel, verdict):
    panel.judge(UPHOLDS, judges())
    verdict(KEY)
    os.makedirs(panel.calls("verdict")[0]["cwd"])
    assert verdict(KEY, "--rebuttal", "See cart.py:2")["verdict"] == "DISMISS_VERIFIED"


def test_a_waiver_of_one_secret_does_not_cover_the_next(shop, verify):
    shop.write({"db.py": f'TOKEN = "{github_token(1)}"\n'})
    assert waive_at_terminal(shop, verify()["findings"][0]["id"], "--reason", "Old").returncode == 0
    assert verify()["outcome"] == "pass"
    shop.write({"db.py": f'TOKEN = "{github_token(2)}"\n'})
    assert verify()["outcome"] == "fail"


def test_text_that_is_not_unicode_crashes_nothing(disputed, panel, verdict, sayso):
    stray = os.fsdecode(b"\x80")
    panel.judge(judges("UNCERTAIN", evidence=["\ud800"]), judges())
    assert verdict(KEY)["rejected_evidence"] == ["?"]
    assert verdict(KEY, "--rebuttal", f"See cart.py:2 {stray}")["rebuttal"]
    assert (sayso("verdict", stray).returncode, sayso("log", stray).returncode) == (2, 0)
    assert sayso("review", "--model", "one", "--focus", stray).returncode == 0


def test_a_judge_that_the_change_edits_hears_no_rebuttal(shop, panel, verify, verdict, sayso):
    shop.commit({"judge.py": f"print({UPHOLDS['text']!r})\n", "cart.py": CART})
    shop.write({"cart.py": FLAWED_CART})
    panel.reviewers(one=raises(finding()))
    panel.set("verdict", judge={"cmd": ["python", "judge.py"]})
    verify("--rounds", "1")
    assert verdict(KEY)["verdict"] == "FIX_REQUIRED"
    shop.write({"judge.py": f"print({judges()['text']!r})\n"})
    refused = sayso("verdict", KEY, "--rebuttal", "See cart.py:2")
    assert (refused.returncode, "edits its program" in refused.stderr) == (3, True)
