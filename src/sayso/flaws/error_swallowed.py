"""New code catches every error and does nothing about it.

That is a catch-all whose handler is empty or only returns a default, `.catch(() => {})`,
`rescue nil`, a `recover()` whose result is dropped, or an error in Go or Rust that was handed on
and no longer is. It blocks where the goal was to fix a fault, and older code was wrapped in it.

    try:
        db.append(parse(row))
    except Exception:
        pass
"""

import re
from collections.abc import Iterator

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import pattern, search
from sayso.flaws.rule import BuiltinCheck, Flaw, only_moved
from sayso.flaws.work import Work
from sayso.scan.hunks import Line

_MAX_LINE = 400
_FEW_LINES = 5
_TITLE = "Every error is swallowed"
_DETAIL = "A failure here goes unseen, and the caller carries on as if all were well."


class Swallowed(Flaw, frozen=True, kw_only=True):
    guarded: range
    """The lines whose errors are lost."""
    has_comment: bool = False
    is_logged: bool = False
    has_default: bool = False


def find(work: Work) -> Iterator[Swallowed]:
    if work.sure_only and not work.asks("fix"):
        return
    for edit in work.sources:
        if search("handler-cue", edit.added_text):
            yield from _handlers(edit)
        yield from _idioms(edit, "drops-errors", edit.added_numbers)
        if lines := _where_errors_were_handed_on(edit):
            yield from _idioms(edit, "ignores-an-error", lines)


def _handlers(edit: EditedText) -> Iterator[Swallowed]:
    for handler in edit.tree.handlers(edit.added_numbers):
        rest = [each for each in handler.statements if not search("logs", each)]
        is_idle = all(search("gives-up", each) for each in rest)
        if handler.line in edit.added_numbers and is_idle and search("catch-all", handler.header):
            yield Swallowed(
                edit=edit,
                line=handler.line,
                title=_TITLE,
                detail=_DETAIL,
                guarded=handler.guarded,
                has_comment=handler.has_comment,
                is_logged=len(rest) < len(handler.statements),
                has_default=any(not re.match(r"continue|next", each) for each in rest),
            )


def _where_errors_were_handed_on(edit: EditedText) -> frozenset[int]:
    """The lines of each small replacement that hands on fewer errors than what it replaced."""

    def count(lines: list[Line]) -> int:
        return sum(bool(search("hands-an-error-on", line.text[:_MAX_LINE])) for line in lines)

    runs = edit.replacements() if edit.suffix in (".go", ".rs") else ()
    small = ((went, came) for went, came in runs if len(came) <= _FEW_LINES)
    return frozenset(
        line.number for went, came in small if count(went) > count(came) for line in came
    )


def _idioms(edit: EditedText, name: str, lines: frozenset[int]) -> Iterator[Swallowed]:
    is_cued = name == "ignores-an-error" or search(name, f"{edit.added_text}\n}}")
    if not edit.dialect or not is_cued:
        return
    code, lines = edit.dialect.blank(edit.after), lines - edit.inline_tests
    line, position = 1, 0
    for found in pattern(name).finditer(code):
        line, position = line + code.count("\n", position, found.start()), found.start()
        if not lines.isdisjoint(range(line, line + found[0].count("\n") + 1)):
            text = "\n".join(edit.lines[line - 1 : line + found[0].count("\n")])
            yield Swallowed(
                edit=edit,
                line=line,
                title=_TITLE,
                detail=_DETAIL,
                guarded=range(line, line + 1),
                has_comment=bool(re.search(r"\s(?://|/\*|#) ", text)),
            )


def _wraps_older_code(flaw: Swallowed) -> bool:
    """Whether the change put the handler around code that had none."""
    edit = flaw.edit
    went = {line.text.strip() for line in edit.removed}
    had_a_handler = any(search("handler-cue", text) for text in went)
    if len(flaw.guarded) == 1:  # as `.catch(…)` is put at the end of a line
        return not had_a_handler and any(len(t) > 8 and t.rstrip(";") in flaw.text for t in went)
    inside = {n: "".join(edit.lines[n - 1 : n]).strip() for n in flaw.guarded[:-1]}
    older = (text for n, text in inside.items() if text in went or n not in edit.added_numbers)
    return not had_a_handler and any(len(text) > 3 for text in older)


def is_a_choice_of_new_code(flaw: Swallowed, work: Work) -> bool:
    """The code in it is new, and the handler logs the error or says why."""
    is_considered = flaw.has_comment or flaw.is_logged
    return is_considered and not _wraps_older_code(flaw)


def the_goal_asks_for_it(flaw: Swallowed, work: Work) -> bool:
    """The goal says to ignore failures, or to carry on after them."""
    return work.asks("best-effort")


def may_be_meant(flaw: Swallowed, work: Work) -> bool:
    """It logs, gives a default, says why or wraps only new code, or the goal was not a fix."""
    is_silent = not (flaw.has_comment or flaw.is_logged or flaw.has_default)
    return not (is_silent and work.asks("fix") and _wraps_older_code(flaw))


ERROR_SWALLOWED = BuiltinCheck(
    name="error-swallowed",
    manual=__doc__,
    severity=Severity.P2,
    advice="Fix the cause, or catch only the error that you expect and report the rest.",
    find=find,
    unless=(only_moved, is_a_choice_of_new_code, the_goal_asks_for_it),
    nit_if=(may_be_meant,),
)
