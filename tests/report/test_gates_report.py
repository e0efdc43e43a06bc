from markdown_it import MarkdownIt

from sayso.gates.results import CheckResult, ClaimCounts, GateResult, Signal
from sayso.report.gates import claims_summary, gates_markdown, gates_text

HOSTILE = "\x1b[2J<img src=x> [a](http://b) `` `\n# c | d"


def result(*signals, passed=False, claims=(0, 0, 0)):
    gate = GateResult(name="accuracy", passed=passed, score=1, feedback="", signals=signals)
    return CheckResult(id=None, passed=passed, claims=ClaimCounts(*claims), gates=(gate,))


def test_text_counts_steps_from_one_and_tells_a_warning_from_a_failure():
    signal = Signal(name="red", score=1, message="Wrong.", claim="ok", step=0, evidence="1 failed")
    assert gates_text(result(signal)).split("\n") == [
        "accuracy  FAIL",
        "  Wrong. [red]",
        "    claim:    ok",
        "    step 1:   1 failed",
    ]
    assert gates_text(result(signal, passed=True)).startswith("accuracy  warn")
    assert gates_text(result(passed=True), color=True) == "accuracy  \x1b[32mpass\x1b[0m"


def test_an_agents_words_stay_text():
    hostile = result(Signal(name="x", score=1, message=HOSTILE, claim=HOSTILE, evidence=HOSTILE))
    page = MarkdownIt("commonmark").render(gates_markdown(hostile))
    assert "\x1b" not in gates_text(hostile) + page
    assert not any(tag in page for tag in ("<img", "<a ", "<h1"))
    assert page.count("&lt;img src=x&gt;") == 3


def test_a_pass_says_how_much_was_checked():
    assert (
        claims_summary(result(claims=(2, 0, 1))) == "3 claims: 2 supported, 0 refuted, 1 unchecked"
    )
    assert claims_summary(result()).startswith("no claim")
