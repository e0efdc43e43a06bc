"""How an edit made tests ask for less. Works on whole files and on an edit's fragments."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.scan.assertions import find_assertions
from sayso.scan.dialects import dialect_of
from sayso.scan.outline import Block, Outline

Kind = Literal["skipped", "focused", "gutted", "vacuous", "thinned", "deleted"]

_CONDITION = r"\b(?:if|elif|elsif|else|unless|case|when|switch|default|except|catch|rescue)\b"
_ALWAYS = r"if[ (]+[tT]rue[ ):{]*$"
_SETUP = r"(?i)\b(?:set_?up\w*|before\w*)\b"
_CALL = r"\b([A-Za-z_]\w*+)[!?]?\("
_IDLE_CALL = r"(?i)print\w*|log\w*|debug|dbg|info|warn|puts|write(?:line)?|sleep|done|if|catch|ok"


class Weakening(Struct, frozen=True, kw_only=True):
    kind: Kind
    """Gutted: no assertion is left. Vacuous: one can no longer fail. Thinned: fewer are left."""
    test: str
    """The test or group; empty for a whole file, or a fragment that names none."""
    line: int
    """Counted from 1, in the text that `side` names."""
    side: Literal["new", "old"]
    text: str
    certain: bool
    """False where honest work often looks the same, such as a skip on one platform."""
    lost: str = ""
    """The code that went."""


class Comparison(Struct, frozen=True):
    weakenings: tuple[Weakening, ...] = ()
    added: tuple[tuple[str, str], ...] = ()
    """The name and code of each new test."""


def find_weakenings(path: str, before: str, after: str) -> list[Weakening]:
    """What `after` no longer asks for. A deleted test is never certain: it may have moved."""
    return list(compare_tests(path, before, after).weakenings)


def compare_tests(path: str, before: str, after: str) -> Comparison:
    dialect = dialect_of(path)
    if dialect is None:
        return Comparison()
    old, new = Outline(dialect, before), Outline(dialect, after)
    pairs, gone, added = _pair_blocks(old, new)
    found = [*_new_marks(old, new, pairs)]
    tests = [(was, now) for now, was in pairs.items() if now.is_test]
    if not old.tests and not new.tests:
        tests = [(_whole(old), _whole(new))]
    for was, now in tests:
        if old.text(was) != new.text(now):
            found += _lost_assertions(old, was, new, now)
    if any(block.is_test for block in added):  # a test may have been split in two
        found = [replace(x, certain=False) if x.kind == "thinned" else x for x in found]
    found += [
        _at(old, test, test.header, "deleted", "old", certain=False, lost=old.verbatim(test))
        for test in gone
        if test.is_test and not _is_skipped(old, test)
    ]
    return Comparison(
        tuple(found), tuple((test.name, new.verbatim(test)) for test in added if test.is_test)
    )


def _whole(outline: Outline) -> Block:
    return Block("", False, 0, -1, len(outline.lines))


def _at(
    outline: Outline,
    block: Block,
    index: int,
    kind: Kind,
    side: Literal["new", "old"],
    *,
    certain: bool,
    lost: str = "",
) -> Weakening:
    text = outline.lines[index].strip()
    return Weakening(
        kind=kind, test=block.name, line=index + 1, side=side, text=text, certain=certain, lost=lost
    )


def _pair_blocks(old: Outline, new: Outline) -> tuple[dict[Block, Block], list[Block], list[Block]]:
    """Each new block's earlier self, the blocks that went, and the blocks that came."""
    keys: tuple[Callable[[Outline, Block], Hashable], ...] = (
        lambda outline, block: (block.groups, block.name, block.is_test and outline.text(block)),
        lambda _, block: (block.groups, block.name),
        lambda _, block: block.name,
        lambda outline, block: tuple(outline.lines[block.header + 1 : block.end]) or block.name,
    )
    pairs = {}
    gone, added = old.blocks, new.blocks
    for key in keys:
        waiting: dict[Hashable, deque[Block]] = defaultdict(deque)
        for block in gone:
            waiting[block.is_test, key(old, block)].append(block)
        for block in added:
            if candidates := waiting[block.is_test, key(new, block)]:
                pairs[block] = candidates.popleft()
        paired = set(pairs.values())
        gone = [block for block in gone if block not in paired]
        added = [block for block in added if block not in pairs]
    return pairs, gone, added


def _is_skipped(outline: Outline, test: Block) -> bool:
    skip = outline.dialect.pattern("skip")
    return any(
        skip.search(outline.code[index]) and _always_applies(outline, test, index)
        for index in range(test.start, test.end)
    )


def _marks(outline: Outline) -> Iterator[tuple[Kind, Block, int, bool]]:
    """Each skip or focus mark: its kind, its block, its line and whether it always applies."""
    skip, skip_if, focus = map(outline.dialect.pattern, ("skip", "skip_if", "focus"))
    owners, whole = outline.owners(), _whole(outline)
    for index, code in enumerate(outline.code):
        if not code:
            continue
        owner = owners.get(index, whole)
        if skip.search(code):
            yield "skipped", owner, index, _always_applies(outline, owner, index)
        elif skip_if.search(code):
            yield "skipped", owner, index, False
        elif focus.search(code):
            yield "focused", owner, index, True


def _always_applies(outline: Outline, owner: Block, index: int) -> bool:
    around = [outline.code[line] for line in outline.enclosing(index, owner.header)]
    around = [code for code in around if not re.match(_ALWAYS, code)]
    if any(re.search(_CONDITION, code) for code in (outline.code[index], *around)):
        return False
    if outline.code[index].endswith("xfail("):  # its first argument may be a condition
        return bool(re.match(r"[\"']|\w+=", "".join(outline.code[index + 1 : index + 2])))
    return owner.is_test or all(re.search(_SETUP, code) for code in around)


def _new_marks(old: Outline, new: Outline, pairs: dict[Block, Block]) -> Iterator[Weakening]:
    marks = list(_marks(new))
    if not marks:
        return
    earlier = {(kind, owner, always) for kind, owner, _, always in _marks(old)}
    pairs = {**pairs, _whole(new): _whole(old)}
    for kind, owner, index, always in marks:
        was = pairs.get(owner)
        if {(kind, was, True), (kind, was, always)} & earlier:
            continue
        existed = was is not None and any(old.code)
        if always or existed:
            certain = always and (existed or kind == "focused")
            yield _at(new, owner, index, kind, "new", certain=certain)


def _lost_assertions(old: Outline, was: Block, new: Outline, now: Block) -> Iterator[Weakening]:
    before, after = find_assertions(old, was), find_assertions(new, now)
    kept = set(map(new.source, range(now.start, now.end))) - {""}
    went = [i for i in range(was.header + 1, was.end) if old.code[i] and old.source(i) not in kept]
    lost = "\n".join(map(old.source, went))
    fewer = len(after.live) < len(before.live)
    first = next((index for index in before.live if old.source(index) not in kept), None)
    if fewer and len(after.vacuous) > len(before.vacuous):
        known = set(map(old.source, before.vacuous))
        index = next((i for i in after.vacuous if new.source(i) not in known), after.vacuous[0])
        yield _at(new, now, index, "vacuous", "new", certain=True)
    elif fewer and (comment := _commented_out(old, before.live, new, now)) is not None:
        yield _at(new, now, comment, "vacuous", "new", certain=True, lost=lost)
    elif fewer and not after.live:
        # A new call may be a helper that asserts, and a fragment shows only part of a test.
        certain = now.is_test and not _calls(new, now) - _calls(old, was)
        index = before.live[0] if first is None else first
        yield _at(old, was, index, "gutted", "old", certain=certain, lost=lost)
    elif first is not None and (fewer or len(after.loose) > len(before.loose)):
        only_removes = kept <= set(map(old.source, range(was.start, was.end)))
        certain = now.is_test and only_removes and 2 * len(after.live) <= len(before.live)
        yield _at(old, was, first, "thinned", "old", certain=certain, lost=lost)
    elif now.is_test and went and _calls(old, was) and _is_empty(new, now):
        yield _at(old, was, went[0], "gutted", "old", certain=True, lost=lost)


def _commented_out(old: Outline, live: tuple[int, ...], new: Outline, now: Block) -> int | None:
    assertions = set(map(old.source, live))
    assertions -= set(map(new.source, range(now.start, now.end)))
    # The comments that end a test lie past its last line of code.
    for index in range(now.header + 1, len(new.lines)):
        if index >= now.end and new.code[index]:
            break
        if not new.code[index] and new.lines[index].strip().lstrip("#/* ") in assertions:
            return index
    return None


def _calls(outline: Outline, test: Block) -> set[str]:
    names = re.findall(_CALL, "\n".join(outline.code[test.header + 1 : test.end]))
    return {name for name in names if not re.fullmatch(_IDLE_CALL, name)}


def _is_empty(outline: Outline, test: Block) -> bool:
    body = outline.code[test.header + 1 : test.end]
    return bool(body) and all(re.fullmatch(r"pass|end|return;?|\W*", code) for code in body)
