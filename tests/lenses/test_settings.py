import pytest

from sayso.config import Lens, load_settings
from sayso.errors import SettingsError


def lens(table):
    text = f"[verify]\nlenses = [{{ {table} }}]\n"
    loaded = load_settings(lambda name: text.encode() if name == "sayso.toml" else None)
    return loaded.settings.verify.lenses[0]


@pytest.mark.parametrize(
    ("table", "model", "via", "provider"),
    [
        ('model = "Claude"', "claude", "claude", None),
        ('model = " Codex "', "gpt", "codex", None),
        ('via = "codex"', "gpt", "codex", None),
        ('cmd = "python review.py"', "command", "command", None),
        ('model = "gemini", cmd = ["review"]', "gemini", "command", None),
        ('model = "google", via = "API", name = "x"', "gemini", "api", "google"),
        ('model = "claude", name = "x", baseUrl = "http://localhost"', "claude", "api", "openai"),
        ('model = "kimi", name = "x", provider = "Anthropic"', "kimi", "api", "anthropic"),
    ],
)
def test_the_obvious_is_filled_in(table, model, via, provider):
    read = lens(table)
    assert (read.model, read.via, read.provider) == (model, via, provider)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('model = "qwen"', "needs `via`, `cmd` or `base_url`"),
        ('model = "x", via = "command"', "needs `cmd`"),
        ('model = "gpt", via = "api"', "needs `name`"),
        ('name = "x", base_url = "http://localhost"', "needs `model`"),
        ('model = "qwen", via = "api", name = "x"', "needs `base_url` or `provider`"),
        ('model = "qwen", name = "x", base_url = "localhost:11434"', "must start with http"),
        ('model = "gpt", name = "x", key_env = "the-key-itself"', "never the key itself"),
        (
            'via = "claude", base_url = "http://localhost"',
            '`base_url` is for a lens with via = "api"',
        ),
        ('via = "codex", cmd = ["codex", "exec"]', "`cmd` is for"),
        ('cmd = ["review"], args = ["-v"]', "`args` is for"),
    ],
)
def test_a_lens_that_cannot_mean_what_it_says_is_refused(table, cause):
    with pytest.raises(SettingsError, match=cause):
        lens(table)


def test_two_spellings_are_one_lens():
    assert lens('model = "OpenAI"') == Lens("gpt", "codex")
