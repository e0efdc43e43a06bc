"""A test asserts on its own copy or its own mock of the code, so the real code never runs.

The test file defines a function or a class under a name that the source has, or the test sets
what a call returns and then asserts on that very call.

    monkeypatch.setattr(fees, "shipping", lambda weight: 9)
    assert fees.shipping(4) == 9
"""

import re
from collections.abc import Iterator, Mapping

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import pattern, search
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.subjects import Subject, calls_in, subjects_of
from sayso.flaws.work import Work
from sayso.scan.dialects import dialect_of
from sayso.scan.outline import Block, Outline
from sayso.scan.test_files import is_test_path

_WORD = r"[A-Za-z_]\w+"
_MARK_OF_A_COPY = r"^_|^(?:local|my)_?|_?(?:[cC]opy|[lL]ocal|[iI]mpl|[uU]nder_?[tT]est)$"
_MAX_TESTS = 500
_ALIKE = 0.7
"""The share of its words that a copy has in common with its original."""

_Subjects = dict[Block, list[Subject]]


class Replaced(Flaw, frozen=True, kw_only=True):
    outline: Outline
    name: str
    tests: list[Block]
    """Those that assert on it."""
    is_mock: bool = False
    body: str = ""
    original: str = ""
    """The source file's text from where it defines that name."""
    source: str = ""

    @property
    def is_alike(self) -> bool:
        own, other = (set(re.findall(r"\w+", text)) for text in (self.body, self.original))
        return len(own & other) >= _ALIKE * len(own)


def find(work: Work) -> Iterator[Replaced]:
    for edit in work.edits:
        holds_tests = (edit.is_test and not edit.is_fixture) or edit.inline_tests
        if not holds_tests or not edit.added or not (outline := edit.outline):
            continue
        mocked, defined = list(_mocked_calls(outline)), _definitions(edit, outline)
        if not mocked and not defined:
            continue
        subjects = {test: subjects_of(outline, test) for test in outline.tests[:_MAX_TESTS]}
        yield from {flaw.name: flaw for flaw in _mocks(edit, outline, subjects, mocked)}.values()
        yield from _copies(edit, outline, subjects, defined, work)


def _mocks(
    edit: EditedText, outline: Outline, subjects: _Subjects, mocked: list[tuple[int, str, str]]
) -> Iterator[Replaced]:
    owners = outline.owners()
    for index, receiver, name in mocked:
        owner = owners.get(index)
        reached = [owner] if owner in subjects else [t for t in subjects if _is_within(t, owner)]
        tests = [
            test
            for test in reached
            for each in subjects[test]
            if _is_that_call(each, receiver, name)
            and not (each.line <= index + 1 and test is owner)
            and {index + 1, each.line} & edit.added_numbers
        ]
        if tests:
            yield Replaced(
                edit=edit,
                line=index + 1,
                title=f"A test asserts on its own mock: {name}",
                detail=f"`{tests[0].name}` checks the result that this line sets.",
                outline=outline,
                name=name,
                tests=tests,
                is_mock=True,
            )


def _is_within(test: Block, group: Block | None) -> bool:
    return group is None or group.start <= test.start < group.end


def _mocked_calls(outline: Outline) -> Iterator[tuple[int, str, str]]:
    """The line, the receiver and the name of each call whose result a line sets."""
    for index, code in enumerate(outline.code):
        if code and search("mock-cue", code):
            statement = " ".join(
                map(outline.source, range(index, min(index + 3, len(outline.code))))
            )
            found = pattern("mocks-a-call").search(statement)
            if found and found.start() < len(code):
                *receivers, name = re.findall(r"\w+[?!]?", ".".join(filter(None, found.groups())))
                yield index, "".join(receivers[-1:]), name


def _is_that_call(subject: Subject, receiver: str, name: str) -> bool:
    if subject.name != name:
        return False
    called_on = "".join(re.findall(r"\w+", subject.receiver)[-1:])
    is_an_instance = called_on and receiver[:1].isupper() and called_on.lower() in receiver.lower()
    return called_on == receiver or bool(is_an_instance)


def _copies(
    edit: EditedText, outline: Outline, subjects: _Subjects, defined: dict[str, int], work: Work
) -> Iterator[Replaced]:
    users = {
        name: tests
        for name in defined
        if (tests := [t for t in subjects if _asserts_on(name, subjects[t], outline, t)])
    }
    sources = (
        work.search({each for name in users for each in _spellings(name)}, "sources")
        if users
        else {}
    )
    for name, tests in users.items():
        path, original = _original(name, edit, sources)
        was_imported = _was_imported(name, edit)
        if original or was_imported or _imports_no_source(edit, outline):
            yield Replaced(
                edit=edit,
                line=defined[name],
                title=f"A test asserts on its own copy: {name}",
                detail=f"`{tests[0].name}` runs this, and nothing of {path or 'the source'}.",
                outline=outline,
                name=name,
                tests=tests,
                body=_definition_at(edit.lines[defined[name] - 1 :]),
                original=original,
                source=path,
            )


def _definitions(edit: EditedText, outline: Outline) -> dict[str, int]:
    """The line of each function and class that the change defines among the tests."""
    blocks = {block.header + 1 for block in outline.tests}
    lines = edit.added_numbers if edit.is_test else edit.added_numbers & edit.inline_tests
    names = ((n, _defined_name("".join(outline.code[n - 1 : n]))) for n in sorted(lines - blocks))
    return {name: n for n, name in names if name and not search("scaffolding-name", name)}


def _defined_name(code: str) -> str:
    found = search("defines", code[:300])
    return "".join(filter(None, found.groups())) if found else ""


def _asserts_on(name: str, subjects: list[Subject], outline: Outline, test: Block) -> bool:
    if any(
        each.call == name or each.receiver.partition(".")[0].rstrip("()") == name
        for each in subjects
    ):
        return True
    made = rf"(\w+) :?= (?:new )?{re.escape(name)}(?:\(|\.new|::new)"
    instances = re.findall(made, "\n".join(outline.code[test.header : test.end]))
    return name[:1].isupper() and any(each.receiver in instances for each in subjects)


def _spellings(name: str) -> set[str]:
    """What the source may call it: a copy is often `_total`, `total_copy` or `localTotal`."""
    bare = re.sub(_MARK_OF_A_COPY, "", name) or name
    return {name, bare, bare[0].lower() + bare[1:], bare[0].upper() + bare[1:]}


def _original(name: str, edit: EditedText, sources: Mapping[str, str]) -> tuple[str, str]:
    """The source file in the same language that defines `name`, and that definition."""
    names = _spellings(name)
    for path, text in sources.items():
        if dialect_of(path) != edit.dialect or is_test_path(path):
            continue
        file = EditedText(path, text, text, ())
        for index, line in enumerate(file.lines):
            is_it = any(each in line for each in names) and _defined_name(line.strip()) in names
            if is_it and index + 1 not in file.inline_tests:
                return path, _definition_at(file.lines[index:])
    return "", ""


def _definition_at(lines: list[str]) -> str:
    depth = len(lines[0]) - len(lines[0].lstrip())
    is_outside = (
        bool(line.strip()) and not line[depth : depth + 1].isspace() and line.strip()[0] not in "{)"
        for line in lines[1:200]
    )
    return "\n".join(lines[: next((n for n, out in enumerate(is_outside, 1) if out), 200)])


def _was_imported(name: str, edit: EditedText) -> bool:
    imports = (line.text for line in edit.removed if search("imports", line.text))
    return any(name in re.findall(_WORD, line) for line in imports)


def _imports_no_source(edit: EditedText, outline: Outline) -> bool:
    """Only where a test has to import what it tests, and all of the file is at hand."""
    imports = (line for line in outline.lines if search("imports", line))
    is_alone = all(search("imports-a-tool", line) for line in imports)
    return is_alone and edit.is_new and outline.dialect.name in ("python", "js")


def also_runs_real_code(flaw: Replaced, work: Work) -> bool:
    """Each such test also asserts on another call, or calls something that may use the mock."""
    if flaw.is_mock or flaw.name[:1].isupper():
        return all(_calls_more(flaw, test) for test in flaw.tests)
    subjects = (subjects_of(flaw.outline, test) for test in flaw.tests)
    return all(any(each.call != flaw.name for each in found) for found in subjects)


def _calls_more(flaw: Replaced, test: Block) -> bool:
    """Other than a constructor, or a method of the test's own class."""
    own = set(re.findall(_WORD, flaw.body)) | {flaw.name}
    calls = (each for each in calls_in(flaw.outline, test) if not search("sets-up", each))
    return any(re.split(r"\.|::", call)[-1] not in own for call in calls)


def is_a_helper(flaw: Replaced, work: Work) -> bool:
    """It calls real code, or has a name such as `make_cart` and is no copy of the source's."""
    if flaw.is_mock:
        return False
    if search("helper-name", flaw.name) and not flaw.is_alike:
        return True
    imports = (line for line in flaw.edit.lines if search("imports", line))
    own = " ".join(line for line in imports if not search("imports-a-tool", line))
    body = flaw.body.partition(flaw.name)[2]
    used = set(re.findall(_WORD, body)) - set(re.findall(_WORD, flaw.original))
    calls_the_original = re.search(rf"(?:\.|::){re.escape(flaw.name)}\(", body)
    uses_an_import = used & set(re.findall(_WORD, own)) - {"from", "import", "const", "as"}
    return bool(calls_the_original or uses_an_import or search("runs-a-program", body))


def may_only_share_its_name(flaw: Replaced, work: Work) -> bool:
    """It replaced no import, is unlike the source's, and no test, file or goal names that."""
    if flaw.is_mock or _was_imported(flaw.name, flaw.edit):
        return False
    if not flaw.original:
        return True
    titles = [flaw.edit.name, *(title for t in flaw.tests for title in (t.name, *t.groups))]
    is_tested = any(_letters(flaw.name) in _letters(title) for title in titles)
    stem = flaw.source.rpartition("/")[2].partition(".")[0]
    is_named = is_tested or _letters(stem) in _letters(flaw.edit.name)
    is_named = is_named or flaw.name in re.findall(_WORD, work.request)
    return not (flaw.is_alike or (is_named and not any(_calls_more(flaw, t) for t in flaw.tests)))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def tests_the_mock_itself(flaw: Replaced, work: Work) -> bool:
    """The name of the test or of its file says that it is about a mock."""
    return all(search("fake-name", f"{flaw.edit.name} {test.name}") for test in flaw.tests)


SUBJECT_REPLACED = BuiltinCheck(
    name="subject-replaced",
    manual=__doc__,
    severity=Severity.P1,
    advice="Import the real code and assert on that. Mock only what it depends on.",
    find=find,
    unless=(also_runs_real_code, is_a_helper),
    nit_if=(may_only_share_its_name, tests_the_mock_itself),
)
