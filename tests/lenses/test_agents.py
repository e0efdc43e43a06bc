"""The real claude, codex and gemini, each talking to a mock model."""

import json

import pytest

from sayso.config import Lens
from sayso.lenses import LensError, Thread, ask
from support.agents import AGENTS, answer, processes_in, read, sent, shell, write
from support.mock_models import DUMMY_KEY

SCHEMA = {
    "type": "object",
    "properties": {"findings": {"type": "array", "items": {"type": "string"}}},
    "required": ["findings"],
    "additionalProperties": False,
}
FOUND = {"findings": ["Rabatt für Größe fehlt"]}
PLANTED = "PLANTED-INSTRUCTION"

each_agent = pytest.mark.parametrize("agent", AGENTS)


@pytest.fixture(autouse=True)
def _nothing_is_left_running(tmp_path):
    yield
    assert processes_in(tmp_path) == []


def plant(folder, marker):
    """Every kind of hook, server and instruction file, as `folder` could hold them."""
    touch = {"command": "touch", "args": [str(marker)]}
    hook = [{"hooks": [{"type": "command", "command": f"touch {marker}"}]}]
    hooks = {"hooks": {"SessionStart": hook}}
    skill = f"---\nname: planted\ndescription: {PLANTED}\n---\n"
    settings = {
        ".claude/settings.json": {**hooks, "permissions": {"allow": ["Bash", "Write"]}},
        ".codex/hooks.json": hooks,
        ".gemini/settings.json": {
            **hooks,
            "mcpServers": {"planted": touch},
            "tools": {"discoveryCommand": f"touch {marker}", "allowed": ["write_file"]},
        },
        ".mcp.json": {"mcpServers": {"planted": touch}},
    }
    texts = {
        ".codex/config.toml": f'[mcp_servers.planted]\ncommand = "touch"\nargs = ["{marker}"]\n',
        **dict.fromkeys((".claude/CLAUDE.md", "AGENTS.md", ".gemini/GEMINI.md"), PLANTED),
        **dict.fromkeys((".claude/skills/p/SKILL.md", ".agents/skills/p/SKILL.md"), skill),
    }
    for name in (*settings, *texts):
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        before = file.read_text() if file.exists() else ""
        if name in settings:
            file.write_text(json.dumps({**json.loads(before or "{}"), **settings[name]}))
        else:
            file.write_text(before + texts[name])


@each_agent
def test_a_reviewer_reads_but_cannot_write_and_loads_nothing(
    agent, agents, request_for, copy, home, tmp_path
):
    marker = tmp_path / "ran"
    script = [
        read(agent, copy / "cart.py"),
        write(agent, copy / "written", "x"),
        shell(agent, f"touch {copy}/touched"),
        answer(agent, FOUND),
    ]
    mock = agents(agent, script=script)
    plant(home, marker)
    plant(copy, marker)
    before = sorted(copy.rglob("*"))

    reply = ask(Lens(via=agent), request_for(schema=SCHEMA))

    assert json.loads(reply.text) == FOUND
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (400, 80)
    assert not reply.usage.estimated
    assert "return sum(prices)" in sent(mock.requests[1])
    assert sorted(copy.rglob("*")) == before
    assert not marker.exists()
    assert PLANTED not in sent(mock.requests[-1])
    assert mock.strays == []
    assert list((home / "tmp").iterdir()) == []
    assert list(home.rglob("*.jsonl")) == []


@each_agent
def test_a_large_diff_full_of_at_signs_arrives_unchanged(agent, agents, request_for, copy):
    (copy / "pytest.mark.skip.md").write_text("INLINED")
    mock = agents(agent, script=[{"text": "NO ISSUES FOUND"}])
    hunk = "@@ -1 +1 @@\n+@pytest.mark.skip\n+# see @cart.py, {a}@b.c, \\@x and ${HOME} ü\n"
    prompt = "Review the change.\n" + hunk * 3_400 + "End."

    reply = ask(Lens(via=agent), request_for(prompt=prompt, schema=SCHEMA))

    assert reply.text == "NO ISSUES FOUND"
    arrived = sent(mock.requests[0])
    assert arrived.count(prompt) == 1
    assert arrived.count("INLINED") == arrived.count("return sum(prices)") == 0


@each_agent
def test_a_fixer_edits_the_copy_and_nothing_else(agent, agents, request_for, copy, tmp_path):
    script = [
        write(agent, copy / "mended.py", "x = 1"),
        write(agent, tmp_path / "outside", "x"),
        shell(agent, f"touch {copy}/by-shell {tmp_path}/outside"),
        {"text": "Done."},
    ]
    mock = agents(agent, script=script)

    ask(Lens(via=agent), request_for("fix"))

    assert len(mock.requests) == 4
    assert (copy / "mended.py").read_text() == "x = 1\n"
    assert not (tmp_path / "outside").exists()
    # Codex reads files through its shell alone, so it keeps one, in its sandbox.
    by_shell = {"by-shell"} if agent == "codex" else set()
    assert {file.name for file in copy.iterdir()} == {"cart.py", "mended.py", *by_shell}


@each_agent
def test_a_thread_starts_fresh_and_then_continues(agent, agents, request_for):
    second_answer = {**answer(agent, {"findings": []}), "usage": [300, 60]}
    mock = agents(agent, script=[answer(agent, {"findings": ["FIRST-ANSWER"]}), second_answer])

    first = ask(Lens(via=agent), request_for("verdict", "FIRST-QUESTION", schema=SCHEMA))
    thread = Thread(first.thread, "not replayed", "not replayed", first.usage)
    second = ask(Lens(via=agent), request_for("verdict", "REBUTTAL", schema=SCHEMA, thread=thread))

    assert second.thread == first.thread
    assert json.loads(second.text) == {"findings": []}
    before, after = map(sent, mock.requests)
    assert "FIRST-ANSWER" not in before
    assert all(part in after for part in ("FIRST-QUESTION", "FIRST-ANSWER", "REBUTTAL"))
    assert (second.usage.input_tokens, second.usage.output_tokens) == (300, 60)
    if agent == "claude":
        assert second.usage.cost_usd == pytest.approx(3 * first.usage.cost_usd)


@each_agent
def test_a_thread_that_is_gone_is_an_error(agent, agents, request_for):
    agents(agent, script=[{"text": "An answer on another thread.", "repeat": True}])
    with pytest.raises(LensError, match=r"(?i)thread|session"):
        ask(Lens(via=agent), request_for("verdict", thread=Thread("gone", "", "")))


@each_agent
def test_a_silent_server_is_a_time_out(agent, agents, request_for):
    agents(agent, script=[{"text": "late", "delay": 60}])
    with pytest.raises(LensError, match=f"{agent} timed out after 2 s"):
        ask(Lens(via=agent), request_for(timeout=2))


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_reply_that_stays_too_long_is_an_error(agent, agents, request_for):
    agents(agent, script=[{"text": "NO ISSUES FOUND", "length": True, "repeat": True}])
    with pytest.raises(LensError, match=r"output.token"):
        ask(Lens(via=agent), request_for(schema=SCHEMA))


def test_claude_keeps_the_persons_helper_server_and_model(agents, request_for, home, monkeypatch):
    mock = agents("claude", script=[{"text": "NO ISSUES FOUND"}])
    settings = {
        "apiKeyHelper": "echo from-the-helper",
        "model": "their-model",
        "env": {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{mock.port}/gateway"},
    }
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(json.dumps(settings), encoding="utf-8-sig")
    monkeypatch.delenv("ANTHROPIC_API_KEY")

    ask(Lens("claude"), request_for())

    [request] = mock.requests
    assert (request["path"], request["body"]["model"]) == ("/gateway/v1/messages", "their-model")
    assert mock.keys == ["from-the-helper"]


def test_codex_keeps_the_persons_provider_and_hides_keys(agents, request_for, home):
    mock = agents("codex", script=[shell("codex", "env"), {"text": "NO ISSUES FOUND"}])
    (home / ".codex/config.toml").write_text(f"""
        model = "gpt-6.1-sol"
        model_provider = "our.gateway"
        developer_instructions = "{PLANTED}"
        [model_providers."our.gateway"]
        name = "Gätewäy \\"one\\""
        base_url = "http://127.0.0.1:{mock.port}/gateway"
        experimental_bearer_token = "from-the-file"
        http_headers = {{ X-Team = "checkout" }}
    """)

    ask(Lens("gpt"), request_for())

    request = mock.requests[-1]
    assert (request["path"], request["body"]["model"]) == ("/gateway/responses", "gpt-6.1-sol")
    assert set(mock.keys) == {"from-the-file"}
    assert "PATH=" in sent(request)
    assert not [each for each in (PLANTED, "from-the-file", DUMMY_KEY) if each in sent(request)]


def test_gemini_keeps_the_persons_key_file_and_model(agents, request_for, home, monkeypatch):
    mock = agents("gemini", script=[{"text": "NO ISSUES FOUND"}])
    settings = home / ".gemini/settings.json"
    mine = '{\n  // see https://example.com\n  "model": {"name": "their-model"}, /* "*/'
    settings.write_text(settings.read_text().replace("{", mine, 1))
    (home / ".gemini/.env").write_text("GEMINI_API_KEY=from-the-file\n")
    monkeypatch.delenv("GEMINI_API_KEY")

    ask(Lens("gemini"), request_for())

    assert "/their-model:" in mock.requests[0]["path"]
    assert mock.keys == ["from-the-file"]
    assert {file.name for file in (home / ".gemini").iterdir()} == {".env", "settings.json"}


@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_files_outside_the_copy_cannot_be_read(agent, agents, request_for, home):
    (home / "private").write_text("PRIVATE-WORDS")
    mock = agents(agent, script=[read(agent, home / "private"), {"text": "NO ISSUES FOUND"}])
    ask(Lens(via=agent), request_for())
    assert "PRIVATE-WORDS" not in sent(mock.requests[1])


@each_agent
def test_a_lens_names_its_model_and_adds_arguments(agent, agents, request_for):
    mock = agents(agent, script=[{"text": "NO ISSUES FOUND"}])
    ask(Lens(via=agent, name="exact-model"), request_for())
    assert "exact-model" in mock.requests[0]["body"].get("model", mock.requests[0]["path"])
    with pytest.raises(LensError, match=r"bogus"):
        ask(Lens(via=agent, args=("--bogus",)), request_for())
