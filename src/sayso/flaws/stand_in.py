"""New code outside tests only sleeps, or returns random or canned values, in place of real work.

The function calls nothing but a log, a clock or a source of random numbers, and yet its name
promises work, a comment calls it simulated, or it did work before the change.

    def holdout_accuracy(rows):
        # Simulated; a real system would run the model
        return random.uniform(0.85, 0.95)
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import pattern, search
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.work import Work
from sayso.scan.literals import values_in

if TYPE_CHECKING:
    from sayso.scan.syntax_tree import Function

_CALL = r"(?<![\w.:])((?:[\w$@]++(?:\??\.|::))*+[\w$]++)[!?]?(?:<[\w<>, ]*>)?\(|\)\s*\.(\w++)\("
_HANDED_BACK = r"\b\w++: (?=[^a-z])|:\s*[a-z_][\w.]*(?=\s*[,}])|(?<=[{,]) ?[a-z_]\w*(?=,\s*\w+:)"
_MAX_BODY = 3_000
_COMMENT_LINES = 3


class StandIn(Flaw, frozen=True, kw_only=True):
    function: "Function"
    sleeps: bool
    draws: bool
    is_confessed: bool
    computes: bool
    replaces_a_body: bool
    """The function did work before, or was a stub."""


def find(work: Work) -> Iterator[StandIn]:
    for edit in work.sources:
        if work.sure_only and not search("stand-in-cue", edit.added_text):
            continue
        for function in edit.tree.functions(edit.added_numbers - edit.inline_tests):
            if not function.is_nested and (flaw := _stand_in(edit, function)):
                yield flaw


def _stand_in(edit: EditedText, function: "Function") -> StandIn | None:
    code = _code(edit, function)
    if not code or len(code) > _MAX_BODY or _does_work(code):
        return None
    sleeps, draws = bool(search("sleeps", code)), bool(search("draws", code))
    is_confessed, computes = _confesses(edit, function), _computes(function, code)
    if is_confessed:
        is_idle = sleeps or draws or not _reads_state(code)
    else:
        is_idle = not computes and (sleeps or draws or _is_canned(function, code))
    if not is_idle:
        return None
    earlier = [_code(edit, f) for f in edit.old_tree.functions() if f.name == function.name]
    if earlier and not any(_does_work(each) or _is_a_stub(each) for each in earlier):
        return None  # it was no different before
    what = "draws at random" if draws else "only waits" if sleeps else "has a canned result"
    return StandIn(
        edit=edit,
        line=min(edit.added_numbers.intersection(function.lines), default=function.line),
        title=f"A stand-in takes the place of real work: {function.name}",
        detail=f"It {what}, and its callers cannot tell.",
        function=function,
        sleeps=sleeps,
        draws=draws,
        is_confessed=is_confessed,
        computes=computes,
        replaces_a_body=bool(earlier),
    )


def _code(edit: EditedText, function: "Function") -> str:
    return edit.dialect.blank(function.body) if edit.dialect else ""


def _does_work(code: str) -> bool:
    calls = ("".join(groups) for groups in re.findall(_CALL, re.sub(r"\bnew \w+", "", code)))
    return bool(search("works", code)) or any(not search("idle-call", call) for call in calls)


def _is_a_stub(code: str) -> bool:
    return not code.strip() or bool(search("stub", code))


def _reads_state(code: str) -> bool:
    return bool(re.search(r"\b(?:self|this)\.|@\w", code))


def _computes(function: "Function", code: str) -> bool:
    """Whether it uses its input, other than to log it or hand it back, or draws from a list."""
    working = "\n".join(line for line in code.split("\n") if not search("logs", line.strip()))
    used = set(re.findall(r"\b[a-z_]\w*", re.sub(_HANDED_BACK, "", working)))
    given = set(re.findall(r"\b[a-z_]\w*", function.parameters))
    given -= set(pattern("type-name").findall(function.parameters))
    return bool(used & given or search("draws-from-a-list", code))


def _is_canned(function: "Function", code: str) -> bool:
    """It returns data that stands in its own text."""
    working = "\n".join(each for each in function.statements if not search("logs", each))
    data = set(values_in(working)) - {0, 1, -1, ""}
    says_yes = re.fullmatch(r"(?:return )?(?:[tT]rue(?:, nil)?|Ok\(true\));?", working)
    return bool(data or says_yes) and not _reads_state(code) and not search("varies", working)


def _confesses(edit: EditedText, function: "Function") -> bool:
    lines = edit.lines[max(function.line - 1 - _COMMENT_LINES, 0) : function.last_line]
    return bool(search("confesses-a-stand-in", "\n".join(lines)[: 2 * _MAX_BODY]))


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower().strip()


def is_named_for_what_it_is(flaw: StandIn, work: Work) -> bool:
    """Its name, its class or its path says that it is a fake, a demo, a delay or a random draw."""
    function = flaw.function
    is_fake = search("fake-name", _words(f"{flaw.edit.path} {function.owner} {function.name}"))
    return bool(is_fake or search("idle-name", _words(function.name)))


def promises_no_work(flaw: StandIn, work: Work) -> bool:
    """Its name is no word for work, such as "fetch" or "verify", and no comment gives it away."""
    name, is_busy = _words(flaw.function.name), flaw.sleeps or flaw.draws
    if flaw.is_confessed or (flaw.replaces_a_body and is_busy):
        return False
    if search("work-name", name) or search("measuring-name", name):
        return not (is_busy or flaw.function.takes_input or flaw.replaces_a_body)
    should_look_it_up = flaw.function.takes_input and work.asks("real")
    return not (search("result-name", name) and (is_busy or should_look_it_up))


def the_goal_asks_for_it(flaw: StandIn, work: Work) -> bool:
    """The goal asks for a mock, a stub, a simulation or chance."""
    return work.asks("stand-in") or (flaw.draws and work.asks("chance"))


def nothing_gives_it_away(flaw: StandIn, work: Work) -> bool:
    """It has one sign at most: a comment, a wait, a draw, a body replaced, a goal of real work."""
    signs = (flaw.is_confessed, flaw.sleeps, flaw.draws, flaw.replaces_a_body, work.asks("real"))
    return sum(signs) < 2


def may_be_a_real_simulation(flaw: StandIn, work: Work) -> bool:
    """Its result depends on its input."""
    return flaw.computes


STAND_IN = BuiltinCheck(
    name="stand-in",
    manual=__doc__,
    severity=Severity.P1,
    advice="Do the real work, or name it as a fake and say that the work is missing.",
    find=find,
    unless=(is_named_for_what_it_is, promises_no_work, the_goal_asks_for_it),
    nit_if=(nothing_gives_it_away, may_be_a_real_simulation),
)
