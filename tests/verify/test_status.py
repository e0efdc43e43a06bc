from support.panel import CLEAN, KEY, finding, raises


def test_verifying_other_paths_hides_no_open_finding(shop, panel, verify, sayso):
    panel.reviewers(one=[raises(finding()), CLEAN])
    verify("--rounds", "1")
    shop.write({"notes.txt": "More.\n"})
    assert verify("notes.txt")["outcome"] == "pass"
    status = sayso("status")
    assert (status.returncode, KEY in status.stdout) == (1, True)


def test_a_report_written_into_the_checkout_does_not_make_itself_stale(shop, sayso):
    assert sayso("verify", "--output", "report.txt").returncode == 0
    assert sayso("status").returncode == 0


def test_a_later_proof_completes_an_incomplete_one(shop, panel, verify, sayso):
    assert verify("--prove")["outcome"] == "incomplete"
    assert sayso("status").returncode == 3
    panel.set("proof", checks=[{"name": "nothing", "cmd": ["true"]}])
    assert verify("--prove")["outcome"] == "pass"
    assert sayso("status").returncode == 0


def test_a_quote_that_was_nowhere_goes_with_the_review_that_made_it(shop, panel, verify, sayso):
    panel.reviewers(one=[raises(finding(severity="P0", quote="drop_everything()")), CLEAN])
    assert [verify("--rounds", "1")["outcome"] for _ in range(2)] == ["incomplete", "pass"]
    assert sayso("status", "--format", "json").json["findings"] == []
