from support.panel import KEY, finding, judges, raises


def test_a_plan_as_text(shop, panel, sayso):
    assert "No model would be called." in sayso("plan", "--format", "text").stdout
    panel.reviewers(one=raises(finding()))
    shop.write({"logo.png": b"\0"})
    lines = sayso("plan", "--format", "text").stdout.splitlines()
    assert lines[0].startswith("2 files since ")
    assert lines[2].split()[:4] == ["1", "one", "command", "correctness"]
    assert "Skipped: logo.png (binary)" in lines
    assert panel.called == []


def test_the_ledger_as_markdown_is_its_text_in_a_fence(shop, panel, sayso):
    panel.reviewers(one=raises(finding(title="Discount applied twice ```")))
    panel.judge(judges())
    sayso("verify")
    sayso("verdict", KEY)
    for command, fence in ((("status",), "````"), (("verdict", KEY), "````"), (("log",), "```")):
        text = sayso(*command).stdout
        assert sayso(*command, "--format", "markdown").stdout == f"{fence}text\n{text}{fence}\n"
