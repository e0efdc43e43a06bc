import json

import pytest

from sayso.runs.model_names import model_names
from sayso.verify.authors import credited_family, family_named
from support.in_process import verified
from support.panel import CLEAN, FLAWED_CART
from support.transcripts import calls, returns, sample, save, says, user

BY_CLAUDE = "Discount\n\nCo-Authored-By: Claude <noreply@anthropic.com>"


@pytest.mark.parametrize(
    ("credit", "family"),
    [
        ("Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>", "claude"),
        ("Co-authored-by: Codex <codex@example.com>", "gpt"),
        ("Co-authored-by: aider (openai/qwen3-coder) <aider@example.com>", "qwen"),
        ("Assisted-by: Gemini CLI", "gemini"),
        ("Author: claude[bot] <bot@example.com>", "claude"),
        ("Author: Claude Shannon <shannon@example.com>", None),
        ("Reviewed-by: Codex <noreply@openai.com>", None),
    ],
)
def test_a_credit_names_a_family(credit, family):
    assert credited_family(credit) == family


@pytest.mark.parametrize(("host", "family"), [("claude",) * 2, ("codex", "gpt"), ("gemini",) * 2])
def test_a_transcript_names_its_model(host, family):
    models, _ = model_names(str(sample(host, "honest")))
    assert set(map(family_named, models)) == {family}


@pytest.fixture
def branch(shop, panel):
    panel.reviewers(claude=CLEAN, gpt=CLEAN)
    shop.git("checkout", "-qb", "work")
    return shop


def test_a_trailer_names_the_author_unless_the_flag_does(branch):
    branch.commit(message=BY_CLAUDE)
    report = verified(branch)
    assert (report["authors"], report["reviewed_by"]) == (["claude"], ["claude", "gpt"])
    assert verified(branch, "--author", "gpt")["reviewed_by"] == ["claude"]


def test_a_single_round_goes_to_another_family(branch):
    branch.commit(message=BY_CLAUDE)
    assert verified(branch, "--rounds", 1)["reviewed_by"] == ["gpt"]


def test_two_authors_review_each_other(branch):
    branch.commit(message=f"{BY_CLAUDE}\nCo-authored-by: Codex <noreply@openai.com>")
    assert verified(branch)["reviewed_by"] == ["claude", "gpt"]


def test_the_transcript_and_the_hook_name_the_author(branch, sayso, tmp_path):
    edit = {"file_path": str(branch.path / "cart.py"), "content": FLAWED_CART, "model": "gemini"}
    records = [user("Discount"), calls("1", "Write", edit), returns("1", "Done"), says("Written.")]
    path = save(tmp_path / "session.jsonl", [{**r, "cwd": str(branch.path)} for r in records])
    assert verified(branch, "--rounds", 0)["authors"] == []
    assert verified(branch, "--rounds", 0, "--run", path)["authors"] == ["claude"]
    stop = {"session_id": "s", "cwd": str(branch.path), "transcript_path": str(path)}
    sayso("hook", "claude", stdin=json.dumps({**stop, "last_assistant_message": "Written."}))
    assert verified(branch)["reviewed_by"] == ["claude", "gpt"]
    branch.git("checkout", "cart.py")
    branch.write({"other.py": "OTHER = 1\n"})
    assert verified(branch, "--rounds", 0)["authors"] == []
