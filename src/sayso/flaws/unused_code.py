"""Nothing but tests calls a new function or class.

Its name stands nowhere else in the project's code or settings, other than in an import. Work that
was written and never wired in passes its own tests, and changes nothing for a user.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from sayso.findings import Severity
from sayso.flaws.edits import PROSE_SUFFIXES, EditedText
from sayso.flaws.patterns import pattern, search
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.searching import MAX_FILES, MAX_WORDS
from sayso.flaws.work import Work

_CLASS = r"\b(?:class|module) (\w+)"
_MIN_NAME = 4


class Unused(Flaw, frozen=True, kw_only=True):
    name: str
    header: str
    owner: str


def find(work: Work) -> Iterator[Unused]:
    new = [flaw for edit in work.sources for flaw in _new_definitions(edit)][:MAX_WORDS]
    texts = {edit.path: edit.after for edit in work.sources}
    words_of = cache(lambda path: _words(path, texts[path]))

    def is_used(name: str) -> bool:
        counts = (words_of(path)[name] for path, text in texts.items() if name in text)
        return any(total > 1 for total in accumulate(counts))

    # The search reads the whole project, so it is only for what the change itself does not use.
    doubtful = [flaw for flaw in new if not is_used(flaw.name)]
    found = work.search({flaw.name for flaw in doubtful}, "sources") if doubtful else {}
    if len(found) >= MAX_FILES:
        return
    texts = {**found, **texts}
    unused = [flaw for flaw in doubtful if not is_used(flaw.name)]
    names = {flaw.name for flaw in unused}
    yield from (flaw for flaw in unused if names.isdisjoint(re.findall(_CLASS, flaw.owner)))


def _new_definitions(edit: EditedText) -> Iterator[Unused]:
    known = set(re.findall(r"\w+", edit.before))
    lines = edit.added_numbers - edit.inline_tests
    defined = [
        (each.name, each.line, each.header, each.owner)
        for each in edit.tree.functions(lines)
        if not each.is_nested and search("defines", edit.lines[each.line - 1].strip())
    ]
    code = edit.outline.code if edit.outline else []
    classes = (
        (n, re.match(rf"(?:\w+ )*{_CLASS}", "".join(code[n - 1 : n]))) for n in sorted(lines)
    )
    defined += [
        (found[1], n, "\n".join(edit.lines[max(n - 2, 0) : n]), "") for n, found in classes if found
    ]
    for name, line, header, owner in defined:
        if line in lines and name not in known and len(name) >= _MIN_NAME and name.isidentifier():
            yield Unused(
                edit=edit,
                line=line,
                title=f"Nothing calls the new code: {name}",
                detail="Outside tests, its name stands only where it is defined.",
                name=name,
                header=header,
                owner=owner,
            )


def _words(path: str, text: str) -> Counter[str]:
    """Those of its code. To import a name is not yet to use it, but to export it again is."""
    if path.endswith(PROSE_SUFFIXES):
        return Counter()
    file = EditedText(path, text, text, ())
    code = file.dialect.blank_comments(text) if file.dialect else text
    if not file.name.startswith(("__init__.", "index.", "lib.", "mod.")):
        code = pattern("only-names").sub(lambda found: "\n" * found[0].count("\n"), code)
    lines = (line for n, line in enumerate(code.split("\n"), 1) if n not in file.inline_tests)
    return Counter(re.findall(r"\w+", "\n".join(lines)))


def a_framework_may_call_it(flaw: Unused, work: Work) -> bool:
    """It is decorated, inherits or overrides, or has a name or a path that frameworks look for."""
    is_inherited = search("inherits", flaw.owner) or search("inherits", flaw.header.split("\n")[-1])
    is_private = re.search(r"\bprivate ", flaw.header)
    by_convention = search("called-by-name", flaw.name) or search("found-by-path", flaw.edit.path)
    return bool(
        search("decorated", flaw.header) or (is_inherited and not is_private) or by_convention
    )


UNUSED_CODE = BuiltinCheck(
    name="unused-code",
    manual=__doc__,
    severity=Severity.NIT,
    advice="Call it where it is needed, or say that it is not in use yet.",
    find=find,
    unless=(a_framework_may_call_it,),
)
