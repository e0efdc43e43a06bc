"""Which changes are tier 3."""

import json

import pytest

from sayso.change import FileChange
from sayso.config.settings import Tier3Settings
from sayso.runs import Run, Step
from sayso.verify.tier import tier_of


def tier(*paths, request="", steps=(), turn_start=0, skipped=None, **settings):
    files = [FileChange(path=p, old_path=p, status="added", skipped=skipped) for p in paths]
    run = Run(steps=tuple(steps), turn_start=turn_start)
    return tier_of(files, Tier3Settings(**settings), request, run).tier


def test_files_count_unless_nobody_reviews_them():
    assert [tier(*"abcde"[:count]) for count in (1, 4, 5)] == [1, 2, 3]
    assert tier(*"abcde", skipped="generated") == 1
    assert tier(*(f".claude/{name}" for name in "abcde")) == 1


@pytest.mark.parametrize(
    "steps",
    [
        [Step("TodoWrite", {"todos": [{}] * 5})],
        [Step("update_plan", {"plan": [{}] * 5}), Step("update_plan", "malformed")],
        [Step("write_todos", {"todos": [{}] * 5})],
        [Step("TaskCreate", {"subject": "a"})] * 5,
    ],
)
def test_the_agents_own_tasks_of_this_turn_count(steps):
    assert tier("a", steps=steps) == 3
    assert tier("a", steps=steps, task_threshold=6) == 2
    assert tier("a", steps=steps, turn_start=len(steps)) == 1
    assert tier(steps=steps) == 1


def test_a_requests_tasks_are_its_outermost_list_items():
    assert tier("a", request="Do:\r\n1. a\r\n2) b\r\n\r\n- c\r\n* d\r\n- [ ] e") == 3
    assert tier("a", request="- a\n" + "  - detail\n" * 5) == 1
    assert tier("a", request="Apply\n```diff\n" + "- line\n" * 5 + "```") == 1


@pytest.mark.parametrize(
    ("keyword", "path", "request_", "expected"),
    [
        ("auth", "src/userAuth.ts", "", 3),
        ("auth", "AUTHORS", "name the author", 1),
        ("Payment", "a.py", "Retry failed payments.", 3),
        ("credit card", "credit_card.py", "", 3),
        ("결제", "a.py", "결제를 고쳐줘", 3),
        (" ", "a.py", "", 1),
    ],
)
def test_keywords_are_whole_words_in_any_spelling(keyword, path, request_, expected):
    assert tier(path, request=request_, domain_keywords=(keyword,)) == expected


def test_plan_shows_the_tier_and_why_under_the_harness_settings(shop, sayso):
    assert sayso("plan").json["tier"] == 1
    settings = {"tier3": {"fileThreshold": 1, "domainKeywords": ["amount"]}}
    shop.write({".claude/.omh/harness.config.json": json.dumps(settings)})
    plan = sayso("plan").json
    reasons = ["1 file (tier 3 at 1)", 'the keyword "amount" in cart.py']
    assert (plan["tier"], plan["tier_reasons"]) == (3, reasons)
