import re

import pytest
from markdown_it import MarkdownIt

from support.panel import CLEAN, FLAW, REWORDED, finding, raises


def test_the_text_shows_code_rounds_and_agreement(shop, panel, sayso):
    panel.reviewers(one=raises(finding()), two=raises(REWORDED), three=CLEAN)
    ran = sayso("verify")
    assert f"> 7 +     {FLAW}" in ran.stdout
    assert re.search(r"^2 +two +correctness +findings +1 +0 ", ran.stdout, re.MULTILINE)
    assert re.search(r"Discount applied twice +yes +yes +no$", ran.stdout, re.MULTILINE)
    assert "FAIL  1 open finding (1 P2); reviewed by one, two, three" in ran.stdout
    assert shop.git("rev-parse", "HEAD")[:8] in ran.stdout
    assert "Round 3: three reported nothing" in ran.stderr


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_models_text_cannot_steer_the_terminal(shop, panel, sayso, form):
    trick = "\x1b[2J\x07\u202e\rPASS"
    shop.write({f"a{trick}.py": f"x = '{trick}'\n"})
    raised = finding(path=f"a{trick}.py", title=trick, detail=trick, quote=f"x = '{trick}'")
    panel.reviewers(one=raises(raised), two={"exit": 1, "text": trick})
    ran = sayso("verify", "--format", form)
    assert ran.returncode == 1
    assert not re.search("[\x1b\x07\u202e]", ran.stdout + ran.stderr)


def test_a_models_text_is_no_markup(shop, panel, sayso, tmp_path):
    markup = "# <img src=x> ![a](http://example.com) ``` | [b](c)"
    shop.write({"notes.txt": "```\n<script>\n"})
    raised = finding(path="notes.txt", title=markup, detail=markup, quote="<script>")
    panel.reviewers(one=raises(raised))
    ran = sayso("verify", "--format", "markdown", "--output", tmp_path / "report.md")
    page = MarkdownIt().enable("table").render((tmp_path / "report.md").read_text())
    assert (ran.stdout, "&lt;script&gt;" in page) == ("", True)
    assert not re.search("<(img|script|a|h1)", page)


def test_a_bad_output_path_is_refused_before_any_model_is_called(shop, panel, sayso):
    panel.reviewers(one=CLEAN)
    assert (sayso("verify", "--output", "no/such/file").returncode, panel.called) == (2, [])


def test_the_gates_join_the_review(shop, panel, verify, tmp_path):
    step = '{"tool": "Bash", "input": {"command": "pytest"}, "output": "3 failed, 9 passed in 1s"}'
    run = tmp_path / "run.json"
    run.write_text(
        f'{{"goal": "Add discounts", "steps": [{step}], "output": "All 12 tests pass."}}'
    )
    panel.reviewers(one=CLEAN)
    report = verify("--run", run)
    assert (report["outcome"], report["check"]["passed"]) == ("fail", False)
    assert "Add discounts" in panel.calls()[0]["prompt"]
    assert "tests pass" not in panel.calls()[0]["prompt"]
    shop.git("checkout", ".")
    assert verify("--run", run)["outcome"] == "fail"
