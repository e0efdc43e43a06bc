import json

import pytest

from support.panel import finding, raises

INJECTION = {"id": "1", "path": "db.py", "line": 4, "title": "SQL injection in find_user"}
LINTED = {
    "source": {"name": "bandit"},
    "diagnostics": [
        {
            "message": "Possible SQL injection through string-based query construction",
            "location": {"path": "./db.py", "range": {"start": {"line": 4}}},
        }
    ],
}


@pytest.fixture
def save(tmp_path):
    def save(name, *findings, document=None):
        file = tmp_path / f"{name}.json"
        file.write_text(json.dumps(document or {"reviewer": name, "findings": findings}))
        return file

    return save


def test_agreed_first_and_nothing_dropped_in_any_order(sayso, save):
    lone = {"id": "2", "title": "Cursor is never closed", "severity": "P0"}
    files = save("claude", lone, INJECTION), save("lint", document=LINTED)
    ran = sayso("merge", "--format", "json", *files)
    assert ran.returncode == 1
    assert [
        (issue["confidence"], sorted((m["reviewer"], m["id"]) for m in issue["members"]))
        for issue in ran.json["findings"]
    ] == [("high", [("bandit", "1"), ("claude", "1")]), ("single", [("claude", "2")])]
    assert sayso("merge", "--format", "json", *reversed(files)).stdout == ran.stdout


def test_one_family_does_not_agree_with_itself(sayso, save):
    files = save("Codex", INJECTION), save("gpt", INJECTION)
    (issue,) = sayso("merge", "--format", "json", *files).json["findings"]
    assert (issue["confidence"], len(issue["members"])) == ("single", 2)


@pytest.mark.parametrize(
    ("files", "reviewers", "members"),
    [
        (["claude/review.json", "gpt/review.json"], ["claude", "gpt"], 2),
        (["review.json", "gpt/review.json"], ["gpt", "review"], 2),
        (["monday/claude.json", "friday/claude.json"], ["claude"], 2),
        (["a/review.json", "a/../a/review.json", "link/review.json"], ["review"], 1),
    ],
)
def test_unnamed_reviewers_are_told_apart_by_path(sayso, tmp_path, files, reviewers, members):
    (tmp_path / "link").symlink_to("a")
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps([INJECTION]))
    merged = sayso("merge", "--format", "json", *files).json
    [issue] = merged["findings"]
    assert merged["reviewed_by"] == issue["models"] == reviewers
    assert len(issue["members"]) == members


def test_exit_codes(sayso, save):
    failed = save("scan", document={"version": "2.1.0", "runs": None})
    lone, nit = save("a", INJECTION), save("b", {"title": "Typo", "severity": "nit"})
    assert sayso("merge", nit).returncode == 0
    assert sayso("merge", nit, failed).returncode == 3
    assert sayso("merge", "--fail-on", "agreed", lone, nit).returncode == 0
    assert sayso("merge", "--fail-on", "agreed", lone).returncode == 3
    assert sayso("merge", lone, "absent.json").returncode == 2
    both = sayso("merge", lone, failed)
    assert both.returncode == 1
    assert "Not checked: scan" in both.stdout


def test_what_was_not_checked_is_listed_as_in_verify_and_outlasts_a_second_merge(sayso, save):
    failed = save("scan", document={"version": "2.1.0", "runs": None})
    merged = sayso("merge", "--format", "json", save("a", INJECTION), failed).json
    assert (merged["outcome"], len(merged["incomplete"])) == ("fail", 1)
    assert "Not checked: sayso" in sayso("merge", save("merged", document=merged)).stdout


def test_text_stays_text(sayso, save):
    file = save("a", {"title": "\x1b[2J<img src=x> | [a](b)"})
    assert "\x1b" not in sayso("merge", file).stdout
    assert r"\<img src=x\> \| \[a\](b)" in sayso("merge", "--format", "markdown", file).stdout


def test_reads_what_verify_and_merge_wrote(sayso, shop, panel, verify, save):
    panel.reviewers(claude=raises(finding()))
    report = save("report", document=verify())
    other = save("bot", {"title": "The discount is applied two times"})
    merged = sayso("merge", "--format", "json", report, other).json
    again = sayso("merge", "--format", "json", save("merged", document=merged)).json
    for result in (merged, again):
        assert [issue["models"] for issue in result["findings"]] == [["bot", "claude"]]


def test_own_sarif_reads_back_with_its_severities_places_and_models(sayso, tmp_path):
    findings = [
        {"title": "Discount applied twice", "path": "a b.py", "line": 7, "severity": "P0"},
        {"title": "No changelog entry", "detail": "Users will not know.", "severity": "Nit"},
    ]
    (tmp_path / "claude.json").write_text(json.dumps(findings))
    sayso("merge", "claude.json", "--format", "sarif", "--output", "own.sarif")
    direct, read_back = (
        [
            {**issue, "members": None}
            for issue in sayso("merge", *files, "--format", "json").json["findings"]
        ]
        for files in (["claude.json"], ["own.sarif"])
    )
    assert read_back == direct
    both = sayso("merge", "claude.json", "own.sarif", "--format", "json").json
    assert {issue["confidence"] for issue in both["findings"]} == {"single"}
