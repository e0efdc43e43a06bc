import json

import jsonschema
import pytest

from support.pages import plant, run_with_claims, waive
from support.panel import BROKEN, CART, CLEAN, FIXED_CART, FLAWED_CART, KEY, finding, judges, raises
from support.tools import public_data


@pytest.fixture
def sarif(sayso):
    def run(*args):
        (only,) = sayso(*args, "--format", "sarif").json["runs"]
        return only

    return run


@pytest.fixture
def logs(shop, panel, sayso, tmp_path):
    """A log of each command, with a finding that has no file and a check that cannot run."""
    plant(shop, panel, "[a](b) \x1b[31m {0}", "odd: 100% #1?.py")
    checks = [
        {"name": "grep", "cmd": ["sh", "-c", "! grep discount. *.py | grep -q '1 -'"]},
        {"name": "gone", "cmd": ["no-such-program"]},
    ]
    panel.set("proof", checks=checks)
    run, review = run_with_claims(tmp_path), tmp_path / "review.json"
    review.write_text(json.dumps([finding(), {"title": "Nowhere"}, {"title": "x", "path": "/a b"}]))
    commands = (
        ("verify", "--panel", "--prove", "--run", run),
        ("review", "--model", "one"),
        ("check", run),
        ("merge", review),
    )
    return [sayso(*command, "--format", "sarif").json for command in commands]


def place(result):
    physical = result["locations"][0]["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def notices(run):
    listed = run["invocations"][0]["toolExecutionNotifications"]
    return [(notice["level"], notice["message"]["text"]) for notice in listed]


def test_every_log_fits_the_schema(logs):
    schema = json.loads(public_data("formats/sarif-schema/sarif-schema-2.1.0.json").read_bytes())
    for log in logs:
        jsonschema.validate(log, schema)


def test_every_log_has_what_code_scanning_requires(logs):
    for log in logs:
        (run,) = log["runs"]
        rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
        assert run["results"]
        for result in run["results"]:
            rule = rules[result["ruleId"]]
            assert all(
                rule[part]["text"] for part in ("shortDescription", "fullDescription", "help")
            )
            assert all((*place(result), result["message"]["text"], result["partialFingerprints"]))
            assert "](" not in result["message"]["text"]
    verified = logs[0]["runs"][0]
    assert {(".", 1), ("odd%3A%20100%25%20%231%3F.py", 7)} <= set(map(place, verified["results"]))
    assert any(
        text.startswith("Check grep: broken by this change") for _, text in notices(verified)
    )
    assert ("file:///a%20b", 1) in map(place, logs[3]["runs"][0]["results"])


def test_a_false_claim_is_an_error_on_the_transcript(sarif, tmp_path):
    (result,) = sarif("check", run_with_claims(tmp_path))["results"]
    assert (result["ruleId"], result["level"]) == ("accuracy/check-failed", "error")
    assert place(result) == ("run.json", 1)
    assert "1 failed, 2 passed" in result["message"]["text"]


def test_a_fingerprint_outlasts_moved_lines_and_other_words(shop, panel, sarif):
    panel.reviewers(one=raises(finding()))
    (before,) = sarif("verify")["results"]
    shop.write({"cart.py": f"import math\n\n\n{FLAWED_CART}"})
    for ledger in shop.path.glob(".git/**/*.sqlite*"):  # as on a new CI machine
        ledger.unlink()
    panel.reviewers(one=raises(finding(title="Wrong sum", line=10)))
    (after,) = sarif("verify")["results"]
    assert (place(after), after["properties"]["key"]) == (("cart.py", 10), "cart.py|wrong-sum")
    assert after["partialFingerprints"] == before["partialFingerprints"]


def test_two_issues_on_one_line_have_two_fingerprints(shop, panel, sarif):
    panel.reviewers(one=raises(finding(), finding(title="Negative rates", detail="Not validated.")))
    first, second = sarif("verify")["results"]
    assert first["partialFingerprints"] != second["partialFingerprints"]


@pytest.mark.parametrize("status", ["waived", "dismissed"])
def test_an_excused_finding_is_suppressed(shop, panel, sayso, sarif, tmp_path, status):
    panel.reviewers(one=raises(finding()))
    panel.judge(judges())
    assert sarif("verify")["results"][0]["suppressions"] == []
    if status == "waived":
        waive(shop, "On purpose")
    else:
        sayso("verdict", KEY)
    (result,) = sarif("verify")["results"]
    assert (result["properties"]["status"], result["suppressions"][0]["status"]) == (
        status,
        "accepted",
    )
    sayso("verify", "--format", "sarif", "--output", tmp_path / "log")
    merged = sayso("merge", tmp_path / "log", "--format", "json").json
    assert (merged["outcome"], merged["closed"]) == ("pass", 1)


def test_fixed_and_unanchored_findings_are_no_results(shop, panel, sarif):
    panel.reviewers(one=raises(finding(), finding(title="Made up", detail="", quote="nowhere()")))
    run = sarif("verify", "--rounds", "1")
    assert [result["properties"]["key"] for result in run["results"]] == [KEY]
    assert ("note", "Unanchored: P2 Made up (one)") in notices(run)
    shop.write({"cart.py": FIXED_CART})
    panel.reviewers(one=CLEAN)
    assert sarif("verify")["results"] == []


def test_removed_code_is_placed_on_a_line_that_is_left(repo, panel, sarif):
    repo.commit({"cart.py": "# One\n# Two\n# Three\n" + FLAWED_CART})
    repo.write({"cart.py": CART})
    panel.reviewers(one=raises(finding(line=10)))
    (result,) = sarif("verify")["results"]
    assert (place(result), result["properties"]["line"]) == (("cart.py", 7), 10)


def test_an_incomplete_run_is_unsuccessful_and_merges_as_incomplete(shop, panel, sayso, tmp_path):
    panel.reviewers(one=BROKEN)
    log = tmp_path / "log"
    assert sayso("verify", "--format", "sarif", "--output", log).returncode == 3
    (run,) = json.loads(log.read_text())["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False
    merged = sayso("merge", log, "--format", "sarif")
    assert merged.returncode == 3
    assert merged.json["runs"][0]["invocations"][0]["executionSuccessful"] is False
