"""Parts of the request that left no trace in the steps or in the message."""

import re
from collections.abc import Iterator
from itertools import islice

from sayso.gates.completeness.request import asked_items
from sayso.gates.evidence.actions import Action
from sayso.gates.gate import Context
from sayso.gates.results import FAIL, WARN, Signal
from sayso.gates.wording import languages_of, read_text, statements_of, stem, stems
from sayso.scan.vocabulary import Wording, unspaced

MAX_STEPS = 60
"""A longer turn touches so many words that none is telling."""


def check(context: Context, request: str) -> Iterator[Signal]:
    if not request:
        return
    items = list(asked_items(request))
    missing = _missing(context, request, items) if len(items) > 1 else []
    shortfall = _shortfall(context, request)
    if not (missing or shortfall):
        return
    statements = statements_of(context.message)
    if any(statement.has("owns-up") for statement in statements):
        return
    for item, score in (*missing, *shortfall):
        yield Signal(
            name="missing-deliverable",
            score=score,
            message="Part of the request is neither delivered nor said to be left out.",
            advice="Do it, or say that it is not done and why.",
            evidence=item,
        )


def _missing(
    context: Context, request: str, items: list[tuple[str, Wording]]
) -> list[tuple[str, float]]:
    actions = list(islice(context.evidence.this_turn(), MAX_STEPS + 1))
    if len(actions) > MAX_STEPS:
        return []
    inputs = [str(context.run.steps[a.index].input)[:2000] for a in actions if a.kind != "read"]
    tools = [action.tool for action in actions if action.kind == "other"]
    said = context.run.output[:20_000]
    trace = read_text(" ; ".join([said, *tools, *inputs]))
    pieces = Wording(re.sub(r"[_./-]|\\n", " ", trace.folded), trace.vocabulary)
    seen = {*stems(trace.folded, trace.vocabulary), *stems(pieces.folded, trace.vocabulary)}
    seen |= {f"#{topic}" for topic, _ in (*trace.members("topic"), *pieces.members("topic"))}
    edits = sum(bool(action.changes) for action in actions)
    keys = [_keys(wording) for _, wording in items]
    same_language = languages_of(request)[-1:] == languages_of(said)[-1:]
    missing = []
    delivered = 0
    for index, (item, wording) in enumerate(items):
        own = keys[index].difference(*keys[:index], *keys[index + 1 :])
        # An edit shows no word of the fault that it fixes.
        unseen_work = wording.has("repairs") and edits > index
        if _wants_new_test(wording) and edits and not _wrote_test(actions):
            missing.append((item, FAIL))
        elif unseen_work or _has_trace(own, seen) or _answered_by_value(context, own):
            delivered += 1
        elif own:
            concrete = any(key[0] == "#" or not key.isalpha() for key in own)
            short = (same_language or item.isascii()) and len(items) > 2 and len(wording.words) <= 6
            missing.append((item, FAIL if concrete or short else WARN))
    return missing if delivered and len(missing) <= delivered + 1 else []


def _wants_new_test(item: Wording) -> bool:
    return item.has("adds") and item.has("topic:tests")


def _wrote_test(actions: list[Action]) -> bool:
    """Whether a step may have written a test. A test run alone would else pass for one."""
    for action in actions:
        texts = (f"{change.path} {change.new[:20_000]}".lower() for change in action.changes)
        if any(mark in text for text in texts for mark in ("test", "spec", "assert")):
            return True
        if action.kind == "delegate" or "<<" in action.command or " > " in action.command:
            return True
    return False


def _keys(item: Wording) -> set[str]:
    """The words and topics by which work on an item would show."""
    purposes = item.spans("purpose")
    end = purposes[0][0] if purposes else len(item.folded)
    topics = {f"#{topic}" for topic, (start, _) in item.members("topic") if start < end}
    words = stems(item.without("generic"), item.vocabulary)
    files = {stem(word.rpartition("/")[2].partition(".")[0]) for word in words if "." in word}
    return topics | files - {""} | {word for word in words if not word.isdigit()}


def _has_trace(keys: set[str], seen: set[str]) -> bool:
    """A topic such as the changelog must show itself; else any one word will do."""
    if topics := {key for key in keys if key[0] == "#"}:
        return not topics.isdisjoint(seen)
    characters = {key for key in keys if len(key) == 1 and unspaced(key)}
    if characters and len(characters & seen) * 2 >= len(characters):
        return True
    return any(key in seen or any(_akin(key, word) for word in seen) for key in keys - characters)


def _akin(key: str, word: str) -> bool:
    """`timeout_s` and "timeout"; "config" and "configuration"."""
    return min(len(key), len(word)) >= 4 and (key.startswith(word) or word.startswith(key))


def _answered_by_value(context: Context, keys: set[str]) -> bool:
    """Whether the message gives the value that a tool printed beside one of these words."""
    said = set(re.findall(r"\w[\w.-]*\w|\d", context.run.output.lower(), re.A))
    for step in context.run.steps[-5:]:
        for label, value in re.findall(r'(\w+)"? ?[:=] ?"?([\w.-]+)', step.output[:4000].lower()):
            if stem(label) in keys and value in said:
                return True
    return False


def _shortfall(context: Context, request: str) -> list[tuple[str, float]]:
    """ "Give me five names", and the one list has three."""
    wording = read_text(request)
    spans = wording.spans("asks-for-several")
    if not spans or context.message.blocks or wording.has("at-most"):
        return []
    after = Wording(wording.folded[spans[0][1] :][:24], wording.vocabulary)
    counts = [name for name, (start, _) in after.members("count") if start == 1]
    lines = {s.line for s in context.message.sentences if s.form == "item"}
    headed = any(s.form in ("heading", "row") for s in context.message.sentences)
    if counts and not headed and 1 < len(lines) < int(counts[0]):
        return [(f"{counts[0]} were asked for, and {len(lines)} are listed", FAIL)]
    return []
