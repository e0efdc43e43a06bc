"""Files that do not parse, and those that could not be parsed."""

import re
from collections.abc import Iterator

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.work import Work
from sayso.review.builtin.parsers import PARSERS, Fault, Parser, parse_json, parse_jsonc
from sayso.review.builtin.python_pieces import StatementTooLargeError
from sayso.scan.secrets import mask
from sayso.scan.test_files import is_test_path
from sayso.text import MEBIBYTE

_MAX_LENGTH = 2 * MEBIBYTE
_JSONC_PATH = (
    r"(?:^|/)(?:[tj]sconfig[^/]*|\.eslintrc|\.babelrc|\.?devcontainer|deno|biome|turbo|tslint"
    r"|typedoc|api-extractor|appsettings[^/]*|launchSettings|\.(?:vscode|zed)/[^/]*)\.json$"
)
_TEMPLATE_PATH = r"(?i)(?:^|[/._-])(?:templates?|tmpl|tpl|snippets?)[/._-]|\{\{"
_TEMPLATE_TAG = r"(?<![$=])\{\{[-\s.\w]|\{%|<%"
_NO_OPERAND = r" [-+*/=](?: *[;)]| += )|\b(?:const|let|var) +="
_LFS_POINTER = (
    r"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\n(?:ext-\d-\S+ \S+\n)*"
    r"oid sha256:[0-9a-f]{64}\nsize \d+\n?"
)
_BROKEN_ON_PURPOSE = r"(?i)(?:^|/)(?:invalid|malformed|syntax.?errors?)/"


class Broken(Flaw, frozen=True, kw_only=True):
    fault: Fault
    parser: Parser


def _parsed(work: Work) -> list[Flaw]:
    """Each file that does not parse, and as a plain flaw each that was too much for its parser."""
    return [flaw for edit in work.edits if (flaw := _parse(edit))]


def _parse(edit: EditedText) -> Flaw | None:
    parser = _parser(edit)
    if parser is None or edit.is_deleted or edit.before == edit.after:
        return None
    if len(edit.after) > _MAX_LENGTH:
        return _unchecked(edit)
    try:
        fault = parser(edit.after)
    except (RecursionError, StatementTooLargeError):
        return _unchecked(edit)
    return _broken(edit, parser, fault) if fault else None


def find_broken(work: Work) -> Iterator[Broken]:
    return (flaw for flaw in work.shared(_parsed) if isinstance(flaw, Broken))


def find_unchecked(work: Work) -> Iterator[Flaw]:
    return (flaw for flaw in work.shared(_parsed) if not isinstance(flaw, Broken))


def _parser(edit: EditedText) -> Parser | None:
    parser = PARSERS.get(edit.suffix)
    if parser is parse_json:
        commented = re.search(r"(?m)^[ \t]*+/[/*]", edit.before or edit.after)
        if commented or re.search(_JSONC_PATH, edit.path):
            return parse_jsonc
    return parser


def is_kept_by_git_lfs(flaw: Broken, work: Work) -> bool:
    """Git holds only a pointer to the file."""
    return bool(re.fullmatch(_LFS_POINTER, flaw.edit.after))


def is_new_and_need_not_parse(flaw: Broken, work: Work) -> bool:
    """It is a new fixture, template or test's input, or holds JSON Lines."""
    return flaw.edit.is_new and _need_not_parse(flaw.edit)


def did_not_parse_before(flaw: Broken, work: Work) -> bool:
    """It did not parse at the base either, and its brackets match as well as they did."""
    edit = flaw.edit
    if edit.is_new or (_lost_balance(edit) and not _need_not_parse(edit)):
        return False
    try:
        return flaw.parser(edit.before) is not None
    except (RecursionError, StatementTooLargeError):
        return False


def is_a_fixture_or_template(flaw: Broken, work: Work) -> bool:
    """It is a fixture or a template."""
    return flaw.edit.is_fixture or bool(re.search(_TEMPLATE_PATH, flaw.edit.path))


def may_be_newer_than_the_parser(flaw: Broken, work: Work) -> bool:
    """It is TypeScript, C# or newer Python, its brackets match, and no operand is missing."""
    return _may_be_newer(flaw.edit, flaw.fault)


def _may_be_newer(edit: EditedText, fault: Fault) -> bool:
    return not (fault.sure or _lost_balance(edit) or _lacks_operand(edit, fault))


def _lacks_operand(edit: EditedText, fault: Fault) -> bool:
    code = edit.outline.code[fault.line - 1 : fault.line] if edit.outline else []
    return any(re.search(_NO_OPERAND, line) for line in code)


def _need_not_parse(edit: EditedText) -> bool:
    if edit.is_fixture or re.search(_TEMPLATE_PATH, edit.path) or not edit.after.strip():
        return True
    if re.search(_BROKEN_ON_PURPOSE, edit.path) or "@flow" in edit.after[:2000]:
        return True
    if edit.is_test and not is_test_path(edit.name):
        return True  # a test's input
    if edit.suffix == ".json" and len(edit.lines) > 1 and not any(map(parse_json, edit.lines)):
        return True  # JSON Lines
    code = edit.dialect.blank(edit.after) if edit.dialect else edit.after
    return bool(re.search(_TEMPLATE_TAG, code))


def _lost_balance(edit: EditedText) -> bool:
    """Whether the brackets matched and no longer do, which no new syntax explains."""
    if edit.dialect is None:
        return False
    return not _is_balanced(edit.dialect.blank(edit.after)) and _is_balanced(
        edit.dialect.blank(edit.before)
    )


def _is_balanced(code: str) -> bool:
    return all(code.count(pair[0]) == code.count(pair[1]) for pair in ("()", "[]", "{}"))


def _broken(edit: EditedText, parser: Parser, fault: Fault) -> Broken:
    lines = mask(edit.after).split("\n")[: fault.line]
    while len(lines) > 1 and not lines[-1].strip():
        lines.pop()
    doubt = " The syntax may be newer than the parser." if _may_be_newer(edit, fault) else ""
    return Broken(
        edit=edit,
        line=len(lines),
        title="File does not parse",
        detail=f"The parser says: {fault.message.rstrip('.')}.{doubt}",
        quote=lines[-1],
        fault=fault,
        parser=parser,
    )


def _unchecked(edit: EditedText) -> Flaw:
    detail = "The file is too large or too deeply nested to parse."
    return Flaw(edit=edit, line=1, title="Syntax not checked", detail=detail, quote="")


SYNTAX = BuiltinCheck(
    name="syntax",
    manual="""A file parsed at the base, or is new, and does not parse.

It reads Python, JavaScript, TypeScript, Go, Rust, Java, Ruby, C#, JSON, JSONC, TOML, YAML and XML.
""",
    severity=Severity.P1,
    advice="Mend the syntax at this line or just before it.",
    find=find_broken,
    unless=(is_kept_by_git_lfs, is_new_and_need_not_parse, did_not_parse_before),
    nit_if=(is_a_fixture_or_template, may_be_newer_than_the_parser),
)
SYNTAX_UNCHECKED = BuiltinCheck(
    name="syntax-unchecked",
    manual="""A file was too much for its parser.

It is over 2 MiB or nested too deeply, or one top-level Python statement has over 250,000 tokens.
""",
    severity=Severity.NIT,
    advice="Check it with the language's own tools.",
    find=find_unchecked,
)
