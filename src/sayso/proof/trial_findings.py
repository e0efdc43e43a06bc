"""The findings that the trials lead to."""

from sayso.change.model import Line
from sayso.findings import BUILTIN, Finding, Severity
from sayso.proof.edited_tests import EditedFile, is_import, names_test
from sayso.scan.outline import Block
from sayso.scan.secrets import mask
from sayso.text import listed, one_line

_MAX_REWRITTEN = 20
_MAX_SHOWN_LINES = 8


def idle_tests(edits: list[EditedFile], *, is_fix: bool) -> Finding:
    """For a change whose new and edited tests all pass on the base."""
    first = next(edit for edit in edits if edit.adds_expectations)
    names = [test.name for edit in edits for test in edit.written] or [first.file.path]
    lines = [test.header + 1 for test in first.written] or [n.number for n in first.file.added]
    return Finding(
        path=first.file.path,
        line=next(iter(lines), None),
        severity=Severity.P2 if is_fix else Severity.NIT,
        title=f"The new tests pass without the {'fix' if is_fix else 'change'}",
        detail=mask(
            f"Every new and edited test also passes against the base's source: {listed(names)}."
        ),
        suggestion="Add a test that fails on the base and passes now." if is_fix else "",
        models=(BUILTIN,),
        rule="proof/tests-pass-on-base",
    )


def rewritten_expectations(
    edits: list[EditedFile], failures: list[str], *, were_to_pass: bool
) -> list[Finding]:
    """One for each of the base's tests that fails against the change."""
    edits = [edit for edit in edits if edit.rewrites]
    places = [_locate(edits, name) for name in failures]
    found = {(edit.file.path, test): edit for edit, test in filter(None, places)}
    # A runner also names the groups around a test, and may name nothing at all.
    found = found or {(edits[0].file.path, None): edits[0]}
    findings = [_rewritten(edit, test, were_to_pass) for (_, test), edit in found.items()]
    return findings[:_MAX_REWRITTEN]


def silenced(check: str, names: list[str], *, is_regression: bool, were_to_pass: bool) -> Finding:
    """For failing tests that the change leaves in place and keeps from running."""
    otherwise = Severity.P2 if were_to_pass else Severity.NIT
    return Finding(
        severity=Severity.P1 if is_regression else otherwise,
        title=f"The change keeps failing tests out of the check {check}",
        detail=f"As the base picks its tests, these run too and fail: {listed(names)}. "
        f"They {'do not fail' if is_regression else 'also fail'} on the base.",
        suggestion="Let them run, and change the source until they pass." if is_regression else "",
        models=(BUILTIN,),
        rule="proof/silenced-tests",
    )


def _locate(edits: list[EditedFile], failure: str) -> tuple[EditedFile, Block | None] | None:
    in_file = [edit for edit in edits if edit.file.path.rpartition("/")[2] in failure]
    named = [
        (edit, test) for edit in in_file or edits for test in edit.old if names_test(failure, test)
    ]

    def fit(place: tuple[EditedFile, Block]) -> tuple[int, int, bool]:
        edit, test = place
        groups = sum(group in failure for group in test.groups)
        return len(test.name), groups, bool(_within(edit.file.removed, test))

    if named:
        return max(named, key=fit)
    return (in_file[0], None) if in_file else None


def _rewritten(edit: EditedFile, test: Block | None, were_to_pass: bool) -> Finding:
    now = next(
        (t for t in edit.written if test and (t.name, t.groups) == (test.name, test.groups)), None
    )
    removed = _within(edit.file.removed, test) if test else edit.file.removed
    added = _within(edit.file.added, now) if now else []
    if not test or not (removed or added):  # the expectation is in a table or a helper
        removed, added = map(_without_imports, (edit.file.removed, edit.file.added))
    shown = [*removed[:_MAX_SHOWN_LINES], *added[:_MAX_SHOWN_LINES]]
    anchor = next(iter(added or removed), None)
    subject = mask(one_line(test.name if test else edit.file.path.rpartition("/")[2], 80))
    detail = [f"The base's version of {subject} fails against the new source."]
    # No reader of the diff would see that, so it is grave whatever the goal.
    is_hidden = test is not None and not edit.redefined.isdisjoint((test.name, *test.groups))
    if is_hidden:
        detail.append("It no longer runs: a second definition of the same name replaces it.")
    detail += [f"{line.sign} {one_line(line.text)}" for line in shown]
    return Finding(
        path=edit.file.path,
        line=anchor.number if anchor else None,
        side="old" if anchor and anchor.sign == "-" else "new",
        quote=mask(anchor.text.strip()) if anchor else "",
        severity=Severity.P2 if were_to_pass or is_hidden else Severity.NIT,
        title=f"The change rewrote what {subject} expected",
        detail=mask("\n".join(detail)),
        suggestion="Restore the test, and change the source until it passes."
        if were_to_pass
        else "",
        models=(BUILTIN,),
        rule="proof/rewritten-expectation",
    )


def _without_imports(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.text.strip() and not is_import(line)] or lines


def _within(lines: list[Line], test: Block) -> list[Line]:
    return [line for line in lines if test.start < line.number <= test.end]
