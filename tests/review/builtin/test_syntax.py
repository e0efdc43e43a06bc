import pytest
from click.testing import CliRunner

from sayso.cli.app import app
from sayso.review.builtin import placeholders
from sayso.review.builtin.parsers import PARSERS


@pytest.mark.parametrize(
    ("path", "sound", "broken"),
    [
        ("a.py", "def f():\n    pass\n", "def f():\npass\n"),
        ("a.py", 'x = f"{a}"\n', 'x = g(f"{a}"\n'),
        ("a.json", '{"a": 1}', '{"a": 1,}'),
        ("tsconfig.json", "{\n// why\n}", "{\n// why\n"),
        ("a.toml", "a = 1\n", "a = 1\na = 2\n"),
        ("a.yml", "a: !Ref b\n---\nc: 1\n", "a: 1\n b: 2\n"),
        ("pom.xml", "<a></a>", "<a><b></a>"),
        ("a.js", "const a = 1\n", "const a = = 1\n"),
        ("a.ts", "function f(): void {\n}\n", "function f(): void {\n"),
        ("a.ts", "const a = 1;\n", "const a = ;\n"),
        ("a.go", "package a\nfunc f() {}\n", "package a\nfunc f( {}\n"),
        ("a.rs", "fn f() {}\n", "fn f() {\n"),
        ("A.java", "class A { int a; }\n", "class A { int a }\n"),
        ("a.rb", "def f\n  1\nend\n", "def f\n  1\n"),
        ("A.cs", "class A { }\n", "class A {\n"),
    ],
)
def test_a_file_that_no_longer_parses_blocks(rules, path, sound, broken):
    assert rules({}, {path: "\ufeff" + sound.replace("\n", "\r\n")}) == []
    assert rules({path: sound}, {path: broken}) == ["syntax P1"]
    assert rules({path: broken}, {path: broken + "\n"}) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "type Pair[T] = tuple[T, T]\n"),
        ("a.py", 'x = f"{row["name"]}"\n'),
        ("chart/deployment.yaml", "{{- if .Values.on }}\na: 1\n{{- end }}\n"),
        ("a.ts", "export type * from './b'\n"),
        ("testdata/a.json", "{"),
        ("tests/inputs/a.py", "def ("),
        ("a.json", '{"a": 1}\n{"a": 2}\n'),
        ("a.json", '{\n  // why\n  "a": "http://b",\n}'),
        ("a.json", "[" * 5000),
        ("a.yml", "[" * 300 + "]" * 300),
    ],
    ids=lambda value: value[:20],
)
def test_what_need_not_parse_does_not_block(check, path, text):
    assert all(finding.severity == "Nit" for finding in check({}, {path: text}))


def test_a_new_file_must_parse(check):
    (finding,) = check({}, {"a.py": "x = 1\ndef f(:\n    pass\n"})
    assert (finding.place, finding.severity, finding.quote) == ("a.py:2", "P1", "def f(:")


def test_a_pointer_to_a_large_file_is_not_that_file(rules):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"
    assert rules({"old.json": "{}"}, {"old.json": pointer, "new.yaml": pointer}) == []
    assert rules({}, {"more.json": pointer + "{"}) == ["syntax P1"]


def exhausted(*arguments):
    raise MemoryError


@pytest.mark.parametrize("check", ["syntax", "placeholder"])
def test_a_check_that_runs_out_of_memory_is_never_a_pass(shop, monkeypatch, check):
    if check == "syntax":
        monkeypatch.setitem(PARSERS, ".py", exhausted)
    else:
        monkeypatch.setattr(placeholders, "find_placeholders", exhausted)
    monkeypatch.chdir(shop.path)
    ran = CliRunner().invoke(app, ["verify"], standalone_mode=False)
    assert ran.return_value == 3
    assert f"Not checked: the {check} check ran out of memory" in ran.stdout
