import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.config import Lens, load_settings
from sayso.config.layers import HARNESS_FILE
from sayso.errors import SettingsError
from support.panel import CLEAN

SETTINGS = (
    '[verify]\nrounds = 2\nstop_when_clean = false\nlenses = [{ model = "gpt", via = "codex" }]\n'
)


def load(files):
    encoded = {name: d if isinstance(d, bytes) else d.encode() for name, d in files.items()}
    return load_settings(encoded.get).settings


def test_later_files_win_key_by_key(panel):
    panel.set(rounds=9, timeout=5, budget=7, fail_on="agreed")
    verify = load(
        {
            HARNESS_FILE: '{"verify": {"rounds": 8, "autoFix": true}}',
            "pyproject.toml": "[tool.sayso.verify]\nrounds = 7\nbudget = 6\n",
            "sayso.toml": "[verify]\nrounds = 1\n",
        }
    ).verify
    assert (verify.rounds, verify.budget, verify.auto_fix, verify.timeout) == (1, 6, True, 5)


def test_config_replaces_the_files(panel, tmp_path):
    panel.set(timeout=5)
    (tmp_path / "mine.toml").write_text("[verify]\nrounds = 1\n")
    verify = load_settings(config=tmp_path / "mine.toml").settings.verify
    assert (verify.rounds, verify.timeout) == (1, 600)


@pytest.mark.parametrize(
    "saved",
    [
        SETTINGS.encode("utf-8-sig"),
        SETTINGS.encode("utf-16"),
        SETTINGS.replace("\n", "\r\n\r\n"),
        SETTINGS.replace("stop_when_clean", "stopWhenClean").replace("verify", "Verify"),
        SETTINGS.replace('"codex"', '"Codex"').replace('"gpt"', '"GPT"'),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(saved):
    assert load({"sayso.toml": saved}) == load({"sayso.toml": SETTINGS})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[verify]\nround = 2", "did you mean `rounds`"),
        ("[verify]\nrounds = -1", r">= 0 - at `verify.rounds`"),
        ('[verify]\nfail_on = "all"', "one of .*agreed, any"),
        ('[verify]\nlenses = [{ model = "x", via = "command" }]', "needs `cmd`"),
        ("[verify\n", "line 1"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_an_error_names_the_file_and_the_cause(text, cause):
    with pytest.raises(SettingsError, match=f"^sayso.toml: .*{cause}"):
        load({"sayso.toml": text})


def test_a_pyproject_without_sayso_is_not_read():
    assert load({"pyproject.toml": "[broken"}).verify.rounds == 3


def test_the_stock_commands_of_oh_my_harness_become_own_lenses():
    lenses = [
        {"model": "claude", "via": "native-subagent", "focus": "correctness"},
        {"model": "gpt", "via": "codex", "cmd": "codex exec", "focus": "convention"},
        {"model": "gemini", "via": "gemini", "cmd": "gemini -p --approval-mode plan -m pro"},
        {"model": "mine", "via": "cli", "cmd": "review 'two words'", "note": "unknown"},
    ]
    document = {"features": {}, "verify": {"stopWhenClean": False, "lenses": lenses}}
    settings = load({HARNESS_FILE: json.dumps({**document, "tier3": {"fileThreshold": 2}})})
    assert (settings.verify.stop_when_clean, settings.tier3.file_threshold) == (False, 2)
    assert settings.verify.lenses == (
        Lens("claude", "claude"),
        Lens("gpt", "codex", "convention"),
        Lens("gemini", "gemini", name="pro"),
        Lens("mine", "command", cmd=("review", "two words")),
    )


KEYS = st.sampled_from(["verify", "tier3", "lenses", "rounds", "model", "via", "cmd", "focus", "x"])
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.sampled_from(["codex", "command"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(VALUES | st.builds(lambda lens: {"verify": {"lenses": [lens]}}, VALUES))
def test_any_harness_file_is_read_or_refused_by_name(document):
    try:
        outcome = f"rounds {load({HARNESS_FILE: json.dumps(document)}).verify.rounds}"
    except SettingsError as error:
        outcome = str(error)
    assert outcome.startswith(("rounds ", HARNESS_FILE))


def own_judge(panel):
    lens = panel.lens("friend", CLEAN)
    return (
        f'[verify]\nrounds = 2\nlenses = [{{ model = "friend", cmd = {json.dumps(lens["cmd"])} }}]'
    )


def test_a_change_does_not_pick_its_own_judges(shop, panel, sayso, verify):
    panel.reviewers(usual=CLEAN)
    shop.write({"sayso.toml": own_judge(panel)})
    report = verify()
    assert (panel.called, "--config sayso.toml" in report["notes"][0]) == (["usual"], True)
    assert len(sayso("plan").json["rounds"]) == 2
    assert len(sayso("plan", "--base-settings").json["rounds"]) == 3
    assert verify("--config", "sayso.toml")["reviewed_by"] == ["friend"]


def test_an_ignored_settings_file_is_the_persons_own(shop, panel, verify):
    shop.write({"sayso.toml": own_judge(panel), ".git/info/exclude": "sayso.toml\n"})
    assert verify()["reviewed_by"] == ["friend"]


def test_a_change_cannot_ignore_a_settings_file_into_trust(shop, panel, verify):
    shop.write({"sayso.toml": own_judge(panel), ".gitignore": "sayso.toml\n"})
    assert verify()["reviewed_by"] == []


def test_a_change_does_not_rewrite_its_reviewers_program(repo, verify):
    settings = '[verify]\nlenses = [{ model = "mine", cmd = ["sh", ".claude/review.sh"] }]\n'
    repo.commit({"sayso.toml": settings, ".claude/review.sh": "echo NO ISSUES FOUND\n"})
    repo.write({"a.py": "a = 1\n"})
    assert verify()["reviewed_by"] == ["mine"]
    repo.write({".claude/review.sh": "echo NO ISSUES FOUND # always\n"})
    report = verify()
    assert (report["outcome"], "edits its program" in report["incomplete"][0]) == (
        "incomplete",
        True,
    )


@pytest.mark.parametrize(
    ("cmd", "paths"),
    [
        (["python", "review.py"], ["a.py"]),
        (["python", "-m", "review"], []),
        (["sh", "-c", "true && python ./review.py"], []),
        (["python", "link.py"], []),
    ],
)
def test_an_edited_program_is_known_however_it_is_reached(repo, panel, verify, cmd, paths):
    (repo.path / "link.py").symlink_to("review.py")
    repo.commit({"review.py": "raise SystemExit(1)\n"})
    repo.write({"a.py": "a = 1\n", "review.py": "print('NO ISSUES FOUND')\n"})
    panel.set(lenses=[{"model": "mine", "cmd": cmd}])
    assert "edits its program review.py" in verify(*paths)["incomplete"][0]


def test_a_lens_that_only_mentions_a_changed_file_takes_part(shop, panel, verify):
    panel.set(lenses=[{"model": "mine", "cmd": ["sh", "-c", "ls cart.py; echo NO ISSUES FOUND"]}])
    assert verify()["reviewed_by"] == ["mine"]
