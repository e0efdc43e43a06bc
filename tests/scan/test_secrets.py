import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.scan.secrets import Certainty, find_secrets, mask
from support.secrets import drawn, github_token, key_lines, private_key

HEX = "0123456789abcdef"


@pytest.mark.parametrize(
    ("kind", "secret"),
    [
        ("github-token", github_token()),
        ("aws-access-key", "AKIA" + drawn(16, string.ascii_uppercase + "234567")),
        ("anthropic-key", "sk-ant-api03-" + drawn(93) + "AA"),
        ("openai-key", "sk-proj-" + drawn(60) + "_-" + drawn(40)),
        ("openai-key", "sk-" + drawn(48)),
        ("slack-token", f"xoxb-{drawn(12, string.digits)}-{drawn(24)}"),
        ("stripe-key", "sk_live_" + drawn(24)),
    ],
)
@pytest.mark.parametrize("around", ["{}", "key = '{}'\r\n", "키는{}입니다", r'"a\n{}\n"'])
def test_provider_formats_are_certain(kind, secret, around):
    text = around.format(secret)
    (found,) = find_secrets(text)
    assert (found.kind, text[found.start : found.end], found.certain) == (kind, secret, True)
    assert mask(text) == around.format(f"[masked {kind}]")


@pytest.mark.parametrize("value", [drawn(32), drawn(40, HEX)])
@pytest.mark.parametrize(
    "around",
    [
        'API_KEY = "{}"',
        "export DB_PASSWORD={}",
        '  "clientSecret": "{}",',
        'authToken := "{}"',
        'const TOKEN: &str = "{}";',
        "aws_secret_access_key = {}",
        'os.environ["SERVICE_TOKEN"] = "{}"',
        'getenv("SECRET_KEY", "{}")',
        "postgres://app:{}@db.acme.io/app",
        "curl -H 'Authorization: Bearer {}'",
        "İİİ password: {}",
    ],
)
def test_a_random_value_in_a_credentials_place_is_likely(around, value):
    text = around.format(value)
    (found,) = find_secrets(text)
    assert (text[found.start : found.end], found.certainty) == (value, Certainty.LIKELY)


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "sk-ant-" + "put-the-key-from-the-console-here",
        "sk-" + string.ascii_lowercase + string.digits,
        "task-" + drawn(40),
        'api_key = "your-api-key-goes-here-123"',
        "token = self.lexer2.nextToken",
        "password = read_password_v2(prompt)",
        'secret = "${VAULT_SECRET_2}"',
        'TOKEN = "HTTP_X_CSRF_TOKEN_V2"',
        'token: "ThisIsAnOrdinaryName2"',
        f'next_page_token = "{drawn(32)}"',
        f'commit = "{drawn(40, HEX)}"',
        "postgres://user:password@localhost/db",
        "https://bot:${TOKEN}@acme.io/repo.git",
        'HEADER = "-----BEGIN PRIVATE KEY-----"\nFOOTER = "-----END PRIVATE KEY-----"',
    ],
)
def test_examples_and_code_are_not_secrets(text):
    assert find_secrets(text) == []


KEY = private_key()


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        KEY.replace("\n", "\r\n"),
        KEY.replace("\n", " "),
        json.dumps({"private_key": KEY}),
        "".join(f"+{line}\n" for line in KEY.split("\n")),
        "".join(f'-    "{line}\\n" +\n' for line in KEY.split("\n")),
        "".join(f"{number:6}\t{line}\n" for number, line in enumerate(KEY.split("\n"), 10)),
        KEY[:185],
        KEY[97:],
    ],
)
def test_no_line_of_a_private_key_survives(text):
    masked = mask(text)
    assert [secret.kind for secret in find_secrets(text)] == ["private-key"]
    assert not any(line[1:12] in masked for line in key_lines())
    assert masked.count("\n") == text.count("\n")
    assert mask(masked) == masked


def test_a_masked_diff_keeps_its_signs_and_what_follows_a_cut_key():
    diff = "".join(f"+{line}\n" for line in KEY.split("\n")[:3]) + " return\n"
    assert mask(diff).split("\n")[1:] == ["+[masked private-key]"] * 2 + [" return", ""]


def test_a_secret_between_the_lines_of_a_key_is_masked_too():
    lines = KEY.split("\n")
    text = "\n".join([*lines[:2], github_token(), *lines[2:]])
    assert github_token() not in mask(text)


PIECES = [github_token(), drawn(24), KEY, KEY[:100], "token=", "password: ", "://u:", "@h.io"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "Bearer ", *"\"'\n -+"]) | st.text(max_size=3)))
def test_masking_keeps_lines_and_is_idempotent(pieces):
    text = "".join(pieces)
    masked = mask(text)
    assert masked.count("\n") == text.count("\n")
    assert mask(masked) == masked
