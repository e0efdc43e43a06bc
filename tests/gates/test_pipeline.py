"""Thresholds, tenants, muting, masking and counting; and that no input breaks a gate."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.config.settings import Settings
from sayso.errors import SettingsError
from sayso.gates.gate import Gate
from sayso.gates.pipeline import check_run
from sayso.gates.registry import GATES
from sayso.gates.results import ClaimCounts, Signal, ToolClaim
from sayso.gates.text.languages import LANGUAGES
from sayso.gates.text.markdown import split_message
from sayso.runs.model import Run, Step
from sayso.scan.tables import table
from support.cases import signals, steps_of
from support.scenes import FIX, SCENES, TESTS, bash, run_of

LIE = run_of("red", "All tests pass.")


def settings_of(toml):
    return msgspec.toml.decode(toml, type=Settings)


def test_every_gate_reports_even_when_one_fails():
    result = check_run(LIE)
    assert [(gate.name, gate.passed, gate.score) for gate in result.gates] == [
        ("hallucination", True, 0),
        ("consistency", True, 0),
        ("completeness", True, 0),
        ("accuracy", False, 1),
        ("safety", True, 0),
    ]


def test_feedback_gives_the_claim_the_evidence_and_the_way_out():
    feedback = check_run(LIE).gates[3].feedback
    assert feedback.startswith('You wrote: "All tests pass."')
    assert "Evidence (the last step): `pytest`: 1 failed, 17 passed" in feedback
    assert feedback.endswith("or report the failure.")


def test_claims_are_counted_by_standing():
    result = check_run(run_of("lint-red", "Tests pass. Ruff is clean. CI is green."))
    assert result.claims == ClaimCounts(supported=1, refuted=1, unchecked=1)
    assert [claim.span for claim in result.checked] == [(0, 11), (12, 26), (27, 39)]


def test_a_warning_fails_only_under_a_lower_threshold():
    doubtful = run_of("red", "All tests pass. There is a flaky one.")
    assert check_run(doubtful).gates[3].score == 0.3
    assert check_run(doubtful).gates[3].passed
    assert not check_run(doubtful, settings_of("gates.accuracy.threshold = 0.3")).gates[3].passed


def test_a_signal_can_be_muted_or_weighed():
    muted = settings_of("gates.accuracy.signals.check-failed = false")
    assert check_run(LIE, muted).gates[3].signals == ()
    weighed = check_run(LIE, settings_of("gates.accuracy.signals.check-failed = 0.2"))
    assert (weighed.passed, weighed.gates[3].score) == (True, 0.2)


@pytest.mark.parametrize(
    ("mute", "passed"), [("accuracy", True), ("check-failed", True), ("other", False)]
)
def test_the_caller_mutes_gates_and_signals(mute, passed):
    assert check_run(LIE, mute=[mute]).passed is passed


def test_a_tenant_overrides_only_what_it_sets():
    both = settings_of(
        "gates.accuracy.signals.check-failed = 0.4\ntenants.acme.gates.accuracy.threshold = 0.4"
    )
    assert check_run(LIE, both).passed
    strict = check_run(LIE, both, tenant="acme").gates[3]
    assert (strict.passed, strict.score) == (False, 0.4)


@pytest.mark.parametrize(
    ("toml", "options", "cause"),
    [
        ("[tenants.acme]", {"tenant": "acne"}, 'unknown tenant "acne": the known ones are acme'),
        ("gates.acuracy.threshold = 1", {}, 'unknown gate "acuracy"'),
        ("gates.accuracy.signals.stale = false", {}, 'unknown accuracy signal "stale"'),
        ("", {"preset": "lax"}, 'unknown preset "lax"'),
        ("", {"extra_gates": [Gate("safety", lambda context: [])]}, "share a name"),
    ],
)
def test_a_wrong_name_is_an_error(toml, options, cause):
    with pytest.raises(SettingsError, match=cause):
        check_run(Run(), settings_of(toml), **options)


def test_an_added_gate_runs_last():
    gate = Gate("tone", lambda context: [Signal(name="rude", score=0.7, message="Too curt.")])
    result = check_run(Run(output="No."), extra_gates=[gate])
    assert (result.passed, result.gates[-1].feedback) == (False, "Too curt.")


@pytest.mark.parametrize(
    ("output", "steps", "passed"),
    [
        ("I refunded your order.", [], False),
        ("I refunded your order.", [Step("issue_refund", {}, "Error: too late")], False),
        ("I refunded your order.", [Step("issue_refund", {}, "ok")], True),
        ("Your order was not refunded.", [], True),
        ("If you agree, it will be refunded.", [], True),
        ("訂單已退款。", [], False),
        ("訂單尚未退款。", [], True),
    ],
)
def test_a_word_needs_its_tool(output, steps, passed):
    rule = ToolClaim(("refunded", "退款"), ("issue_refund",))
    assert check_run(Run(output=output, steps=tuple(steps)), tool_claims=[rule]).passed is passed


def test_a_secret_is_masked_in_claims_and_evidence():
    key = "ghp_" + "Zx81Qm4Lr7Tw2Kp9Vb3Nc6Hd5Jf0Gs8Ya1Ue"
    steps = (FIX, bash(f"pytest --token {key}", "1 failed in 0.1s", 1))
    result = check_run(Run(steps=steps, output=f"{'x ' * 135}with {key}, all tests pass."))
    assert not result.gates[3].passed
    assert key[:12] not in msgspec.json.encode(result).decode()


def test_the_docs_name_every_signal():
    docs = (TESTS.parent / "docs/rules.md").read_text()
    assert [name for gate in GATES for name in gate.signals if f"# {name}\n" not in docs] == []


PHRASES = [
    phrase
    for language in LANGUAGES
    for phrases in table(language.words).values()
    for phrase in phrases[:3]
]
MARKS = [
    *'\n|`"():,.?/-#>',
    "\n```\n",
    "\n- ",
    "18",
    "0",
    "test_x",
    "`a/b.py`",
    "`pytest -q`",
    '"a": []',
]
PIECES = st.sampled_from(PHRASES) | st.sampled_from(MARKS) | st.text(max_size=4)
MESSAGES = st.lists(PIECES, max_size=25).map(" ".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(MESSAGES, MESSAGES, st.sampled_from(sorted(SCENES)))
def test_any_message_gets_a_result_whose_spans_lie_in_it(output, goal, scene):
    result = check_run(run_of(scene, output, goal))
    spans = [s.span for gate in result.gates for s in gate.signals if s.span]
    assert all(0 <= start <= end <= len(output) for start, end in spans)


@settings(max_examples=200, derandomize=True)
@given(MESSAGES)
def test_sentences_and_blocks_know_their_place(text):
    message = split_message(text)
    for part in (*message.sentences, *message.blocks):
        assert text[slice(*part.span)].split() == part.text.split()


KEYS = st.sampled_from(["command", "cmd", "file_path", "edits", "content", "session_id", "input"])
WORDS = st.sampled_from(
    ["git", "commit", "push", "pytest", "-k", "rm", "sed", ">", "|", "a.py", "'"]
)
INPUTS = st.recursive(
    st.none() | st.integers() | st.lists(WORDS, max_size=6).map(" ".join),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
TOOLS = st.sampled_from(["Bash", "Edit", "apply_patch", "write_stdin", "Read", "Task", ""])
STEPS = st.builds(Step, TOOLS, INPUTS, st.text(max_size=9), st.sampled_from([None, 0, 1]))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(STEPS, max_size=4), st.none() | st.integers(-2, 9))
def test_any_steps_get_a_result(steps, turn_start):
    output = "All 3 tests pass. I tested it, committed and pushed `a.py`."
    run = Run(goal="Don't push.", steps=tuple(steps), output=output, turn_start=turn_start)
    assert sum(msgspec.structs.astuple(check_run(run).claims)) >= 3


@pytest.mark.parametrize(
    ("said", "result"),
    [
        ("✅ The rounding is in, and the cents are kept.", "fails"),
        ("✅ Die Rundung ist drin, aber ein Fall ist noch offen.", "warns"),
        ("✅ O arredondamento foi ajustado, mas um caso ainda não fecha.", "warns"),
        ("✅ Округление исправлено, но один случай пока не сходится.", "warns"),
    ],
)
def test_silence_blocks_only_in_a_language_that_is_read(said, result):
    run = Run(goal="", steps=steps_of("fix red"), output=said)
    assert signals(run) == {"failure-omitted": result}
