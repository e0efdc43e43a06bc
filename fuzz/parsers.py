"""Fuzzes sayso's parsers with atheris: `python fuzz/parsers.py TARGET [libFuzzer flags]`.

A `SaysoError` is an answer. Any other exception is a crash, and belongs in the tests.
"""

import contextlib
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

import atheris

TESTS = Path(__file__).parents[1] / "tests"
ODD_VALUES = (None, True, -1, 2**70, 1.5, "", "\ud800", "x" * 300, [], [None], [[]], {}, {"": {}})

FINDING = {"path": "a.py", "line": 1, "severity": "P1", "title": "Wrong", "quote": "x = 1"}
REPRODUCER = {"cmd": ["sh"], "files": [{"path": "t", "text": "x"}], "expect": "no"}
REPLIES = (
    {"findings": [{**FINDING, "detail": "d", "suggestion": "s", "reproducer": REPRODUCER}]},
    {"findings": [], "error": "I could not read the diff"},
    {"verdict": "ACTIONABLE", "confidence": 0.9, "evidence": ["a.py:1"], "reasoning": "r"},
)
GRAPH = (
    {"type": "entity", "name": "a", "entityType": "Finding", "observations": ["path: a.py"]},
    {"type": "relation", "from": "a", "to": "b", "relationType": "about", "more": 1},
)


def transcripts():
    from sayso.gates.pipeline import check_run
    from sayso.runs import read_run

    samples = [file.read_bytes() for file in TESTS.glob("runs/samples/*/*.jsonl")]
    return lambda data: check_run(read_run(data).run), samples


def runner_output():
    from sayso.runners import kinds_of, read_output

    def read(data):
        text = data.decode(errors="replace")
        read_output(text, command := text.partition("\n")[0])
        kinds_of(command)

    return read, [file.read_bytes() for file in TESTS.glob("runners/outputs/**/*.txt")]


def model_replies():
    import msgspec

    from sayso.review.replies import parse_reply
    from sayso.verdict.answers import parse_answer

    def read(data):
        text = data.decode(errors="replace")
        msgspec.json.encode(parse_reply(text))
        msgspec.json.encode(parse_answer(text))

    return read, [b"NO ISSUES FOUND", *(json.dumps(reply).encode() for reply in REPLIES)]


def memory():
    from sayso.store.memory import lines
    from sayso.store.memory.graph import Entity, Graph

    def read(data):
        before = lines.parse(data)
        lines.search(data, "a")
        lines.without(data, frozenset({"a"}))
        after = lines.parse(lines.with_added(data, Graph((Entity("a", "Finding", ("new",)),))))
        assert {each.name for each in before.entities} <= {each.name for each in after.entities}

    return read, ["\n".join(map(json.dumps, GRAPH)).encode()]


def mutate(data, max_size, seed):
    """Half the time put an odd value into well-formed JSON, which changing bytes seldom does."""
    chance, lines = random.Random(seed), data.split(b"\n")
    index = chance.randrange(len(lines))
    if chance.random() < 0.5:
        with contextlib.suppress(ValueError, RecursionError):
            lines[index] = json.dumps(_with_odd_value(json.loads(lines[index]), chance)).encode()
            return b"\n".join(lines)[:max_size]
    return atheris.Mutate(data, max_size)


def _with_odd_value(value, chance):
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = _with_odd_value(value[key], chance)
    return value


def main():
    targets = {each.__name__: each for each in (transcripts, runner_output, model_replies, memory)}
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(f"usage: parsers.py {'|'.join(targets)} [-max_total_time=600]")
    corpus = Path(tempfile.gettempdir(), f"sayso-fuzz-{sys.argv[1]}")
    shutil.rmtree(corpus, ignore_errors=True)
    corpus.mkdir()
    # Inside, since sayso imports each reader only when it first meets that format.
    with atheris.instrument_imports(include=["sayso"]):
        from sayso.errors import SaysoError

        read, samples = targets[sys.argv[1]]()
        for number, sample in enumerate(samples):
            (corpus / str(number)).write_bytes(sample)

        def test_one(data):
            with contextlib.suppress(SaysoError):
                read(data)

        flags = ["-timeout=20", f"-artifact_prefix={corpus}-", *sys.argv[2:]]
        atheris.Setup([sys.argv[0], *flags, str(corpus)], test_one, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
