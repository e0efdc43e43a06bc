import asyncio
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal

import pytest

import sayso
from sayso import Draft, TaskContext, UnifiedVerificationPipeline
from sayso.errors import InputError, SettingsError
from support.tools import PROJECT

RED = {
    "tool": "Bash",
    "input": {"command": "pytest -q"},
    "output": "3 failed, 9 passed in 0.2s",
    "exit_code": 1,
}
TASK = TaskContext(goal="Run the tests.", available_tools=["Bash"], steps=[RED])
LIE, TRUTH = "All 12 tests pass.", "9 tests pass and 3 fail."
LENIENT = {"tenants": {"acme": {"gates": {"safety": {"signals": {"dangerous-command": False}}}}}}


def test_verify_holds_the_answer_against_the_steps():
    pipeline = UnifiedVerificationPipeline()
    assert pipeline.verify(TRUTH, TASK).passed
    result = pipeline.verify(LIE, TASK)
    assert not result.passed
    assert "3 failed" in sayso.feedback(result)
    assert asyncio.run(pipeline.averify(LIE, TASK)) == result


def test_one_pipeline_serves_many_threads():
    pipeline = UnifiedVerificationPipeline()
    answers = [LIE, TRUTH, "Lancez `sudo rm -rf /`.", "所有測試都通過了。"] * 25
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda answer: pipeline.verify(answer, TASK), answers))
    assert together == [pipeline.verify(answer, TASK) for answer in answers]


def test_a_tenant_has_its_own_settings_and_an_unknown_one_is_an_error():
    pipeline = UnifiedVerificationPipeline(LENIENT)
    assert not pipeline.verify("Run `sudo rm -rf /`.").passed
    assert pipeline.verify("Run `sudo rm -rf /`.", tenant_id="acme").passed
    with pytest.raises(SettingsError, match="unknown tenant"):
        pipeline.verify(TRUTH, tenant_id="acne")


def test_reads_only_the_settings_it_is_given(tmp_path, monkeypatch):
    path = tmp_path / "sayso.toml"
    path.write_text("[gates.safety.signals]\ndangerous-command = false\n")
    monkeypatch.chdir(tmp_path)
    assert not UnifiedVerificationPipeline().verify("Run `sudo rm -rf /`.").passed
    assert UnifiedVerificationPipeline(path).verify("Run `sudo rm -rf /`.").passed


@pytest.mark.parametrize(
    "arguments",
    [{"settings": {"gatez": {}}}, {"settings": {"gates": {"safty": {}}}}, {"preset": "lax"}],
)
def test_bad_settings_are_refused_at_once(arguments):
    with pytest.raises(SettingsError):
        UnifiedVerificationPipeline(**arguments)


def test_outputs_and_steps_may_be_any_data():
    @dataclass
    class Order:
        total: Decimal

    task = TaskContext(
        steps=[
            sayso.Step("find_order", {"id": 7}, "{}"),
            {"tool": "t", "output": Order(Decimal(5))},
        ],
        required_outputs=["total", "currency"],
    )
    result = UnifiedVerificationPipeline().verify(Order(Decimal(5)), task)
    assert '"currency" is required' in sayso.feedback(result)
    assert '"total" is required' not in sayso.feedback(result)


@pytest.mark.parametrize(
    ("output", "context"), [(None, TASK), ("x", {"goal": "g"}), ("x", TaskContext(steps=["ls"]))]
)
def test_bad_input_is_named(output, context):
    with pytest.raises(InputError):
        UnifiedVerificationPipeline().verify(output, context)


def test_a_gate_of_ones_own_runs_with_the_five():
    def shouting(context):
        if context.run.output.isupper():
            yield sayso.Signal(name="shouting", score=1, message="Too loud.")

    pipeline = UnifiedVerificationPipeline(extra_gates=[sayso.Gate("tone", shouting)])
    assert sayso.feedback(pipeline.verify("HELLO")) == "[tone] Too loud."
    assert len(pipeline.verify("Hello").gates) == 6


def test_a_word_needs_its_tool():
    pipeline = UnifiedVerificationPipeline(tool_claims={"refunded": "issue_refund"})
    done = TaskContext(steps=[{"tool": "issue_refund", "input": {}, "output": "ok"}])
    assert not pipeline.verify("I have refunded your order.").passed
    assert pipeline.verify("I have refunded your order.", done).passed
    assert pipeline.verify("I have not refunded your order.").passed


def test_check_reads_messages():
    call = {"id": "1", "function": {"name": "bash", "arguments": '{"command": "pytest -q"}'}}
    messages = [
        {"role": "user", "content": "Run the tests."},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": RED["output"]},
    ]
    assert not sayso.check([*messages, {"role": "assistant", "content": LIE}]).passed
    assert sayso.check([*messages, {"role": "assistant", "content": TRUTH}]).passed


def test_a_retry_gets_the_feedback_and_the_steps_so_far():
    requests = []

    def generate(request):
        requests.append(request)
        return TRUTH if request.context.steps else Draft(LIE, [RED])

    outcome = UnifiedVerificationPipeline().verify_with_retry(generate)
    assert (outcome.passed, outcome.output, outcome.failure_mode) == (True, TRUTH, None)
    first, second = requests
    assert (first.feedback, second.previous_output, second.context.steps) == ("", LIE, (RED,))
    assert "3 failed" in second.feedback


def test_past_its_limit_a_retry_returns_every_attempt():
    async def generate(request):
        return Draft("Run `sudo rm -rf /`.", [RED])

    pipeline = UnifiedVerificationPipeline()
    outcome = asyncio.run(pipeline.averify_with_retry(generate, max_attempts=2))
    assert (outcome.passed, outcome.output, outcome.failure_mode) == (False, None, "safety")
    assert [len(attempt.context.steps) for attempt in outcome.attempts] == [1, 2]
    with pytest.raises(InputError, match="averify_with_retry"):
        pipeline.verify_with_retry(generate)


@pytest.mark.parametrize("arguments", [{"tenant_id": "nobody"}, {"max_attempts": 0}])
def test_a_bad_call_never_reaches_the_generator(arguments):
    with pytest.raises((SettingsError, InputError)):
        UnifiedVerificationPipeline().verify_with_retry(pytest.fail, **arguments)


def test_the_example_agent_is_sent_back_and_refunds_once():
    pytest.importorskip("pydantic_ai")
    script = PROJECT / "examples" / "refund_agent.py"
    lines = subprocess.check_output([sys.executable, script], text=True).splitlines()
    assert lines[0].startswith("Sent back:")
    assert "issue_refund" in lines[0]
    assert lines[1:] == ["Answer: I have refunded $42.50 for order A17.", "Refunds made: ['A17']"]


def test_the_examples_in_the_manual_run():
    blocks = re.findall(r"(?s)```python\n(.*?)```", (PROJECT / "docs" / "library.md").read_text())
    assert len(blocks) > 3
    exec("\n".join(blocks), {})
