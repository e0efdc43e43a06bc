"""Which edits are put back as the base had them, and with what. Nothing is run."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.proof import intent
from sayso.proof.mutation.candidates import candidates
from sayso.proof.mutation.edits import Versions
from sayso.proof.mutation.languages import language_of
from sayso.proof.mutation.undoing import undoings
from support.shops import change_of

EDITS = {
    "an operand goes": ("a.py", "def f(a):\n    return a and b\n", "def f(a):\n    return a\n"),
    "a line goes": ("a.js", "function f() {\n  a();\n  b();\n}\n", "function f() {\n  a();\n}\n"),
    "a value is wrapped": ("a.rs", "fn f() -> u8 {\n    a\n}\n", "fn f() -> u8 {\n    g(a)\n}\n"),
    "a line leaves its block": (
        "a.py",
        "def f():\n    if a:\n        b()\n        c()\n",
        "def f():\n    if a:\n        b()\n    c()\n",
    ),
    "two places need each other": (
        "a.go",
        "func F() int {\n\tkeep()\n\treturn g(1)\n}\n",
        "func F() int {\n\tn := h()\n\tkeep()\n\treturn g(n)\n}\n",
    ),
    "a method of an object changes": (
        "a.ts",
        "export default {\n  f() { return a; },\n  g() {},\n};\n",
        "export default {\n  f() { return !a; },\n  g() {},\n};\n",
    ),
    "an attribute gives way": (
        "a.py",
        "class A:\n    def f(s):\n        s.one = 1\n    def g(s):\n        return s.one\n",
        "class A:\n    def f(s):\n        s.all = [1]\n    def g(s):\n        return s.all[0]\n",
    ),
    "an import and a helper go": (
        "a.py",
        "import os\nimport re\ndef h():\n    return os.sep\ndef f():\n    return h()\n",
        "import re\ndef f():\n    return '/'\n",
    ),
    "a parameter comes": (
        "a.js",
        "function f(a) { return g(a); }\nfunction h(n) { return f(n); }\n",
        "function f(a, b) { return g(a, b); }\nfunction h(n) { return f(n, n); }\n",
    ),
    "a line moves": (
        "a.py",
        "def f():\n    a.b = c + d\n    g()\ndef g():\n    e()\n",
        "def f():\n    g()\ndef g():\n    e()\n    a.b = c + d\n",
    ),
}
TOTAL = "def total(cart):\n    n = sum(cart.prices) * 2\n    return round(n)\n"
TIDIED = {
    "a function is extracted": "def both(c):\n    return sum(c.prices) * 2\n"
    + TOTAL.replace("sum(cart.prices) * 2", "both(cart)"),
    "a constant is extracted": "TWICE = 2\n" + TOTAL.replace("* 2", "* TWICE"),
    "a variable is inlined": "def total(cart):\n    return round(sum(cart.prices) * 2)\n",
    "a variable is extracted": TOTAL.replace("return round(n)", "m = round(n)\n    return m"),
    "a parameter is renamed": TOTAL.replace("cart", "basket"),
    "types come": TOTAL.replace("(cart):", "(cart: Cart) -> int:"),
    "logging and comments come": TOTAL.replace("    return", "    log.info(n)  # why\n    return"),
    "lines are wrapped anew": TOTAL.replace("round(n)", "(round(\n        n,\n    ))"),
}


def undone(path, before, after, *, is_fix=True):
    versions = Versions(path, language_of(path), before.encode(), after.encode())
    return [each.files[path].decode() for each in undoings([versions], is_fix=is_fix)]


@pytest.mark.parametrize("edit", EDITS)
def test_one_mutant_gives_the_code_of_the_base(edit):
    path, before, after = EDITS[edit]
    assert undone(path, before, after) == [before]


@pytest.mark.parametrize("edit", TIDIED)
def test_tidying_is_not_undone(edit):
    assert undone("a.py", TOTAL, TIDIED[edit]) == []


@pytest.mark.parametrize("edit", TIDIED)
def test_tidying_hides_no_other_edit(edit):
    (mutant,) = undone("a.py", TOTAL, TIDIED[edit].replace("sum(", "-sum("))
    assert TOTAL in mutant


def test_a_new_version_is_not_undone():
    assert undone("a.js", "const VERSION = '1';\n", "const VERSION = '2';\n") == []


def test_rewrites_are_undone_all_at_once_and_in_a_fix_also_apart():
    code = "def f():\n    return {}(a)\ndef g():\n    return {}(a)\n".format
    before, after = code("int", "min"), code("round", "max")
    assert undone("a.py", before, after) == [code("int", "max"), code("round", "min"), before]
    assert undone("a.py", before, after, is_fix=False) == [before]


def test_a_surviving_part_answers_for_the_whole(repo):
    code = "def f():\n    return {}(a)\ndef g():\n    return {}(a)\n".format
    repo.commit({"a.py": code("int", "min")})
    found = candidates(change_of(repo, {"a.py": code("round", "max")}), is_fix=True)
    one, other, whole = (each for each in found if each.undoing)
    assert (other.answers_for(whole), other.answers_for(one), whole.answers_for(one)) == (
        True,
        False,
        False,
    )


def test_a_changed_value_is_also_undone_by_itself():
    code = "def f():\n    a({})\n    b({})\n".format
    assert undone("a.py", code(1, 2), code(3, 4)) == [code(1, 2), code(1, 4), code(3, 2)]


def test_new_definitions_stay_and_go_is_left_no_idle_import():
    code = 'import (\n\t"os"\n\t{}"strings"\n)\nfunc F() string {{ return {} }}\n{}'.format
    new = "func G() { os.Exit(1) }\n"
    after = code("", "strings.ToLower(os.Args[0])", new)
    assert undone("a.go", "func F() string { return a }\n", after) == [code("_ ", "a", new)]


def test_a_caller_in_another_file_is_undone_with_its_function(repo):
    before = {"a.py": "def f(a):\n    return a\n", "b.py": "def g():\n    return f(1)\n"}
    after = {"a.py": "def f(a, b):\n    return b\n", "b.py": "def g():\n    return f(1, 2)\n"}
    repo.commit(before)
    found = candidates(change_of(repo, after), is_fix=True)
    (mutant,) = (each for each in found if each.operator == "edit undone")
    assert mutant.files == {path: text.encode() for path, text in before.items()}
    assert mutant.shown().after.endswith("…")


@pytest.mark.parametrize(
    ("said", "is_upkeep"),
    [
        ("Optimize the parser", True),
        ("Remove dead code\nRefactor the parser", True),
        ("Fix errcheck linting", True),
        ("Fix the lint command's exit code", False),
        ("Speed up the parser\nAccept tabs", False),
        ("", False),
    ],
)
def test_upkeep_must_be_all_that_is_said(said, is_upkeep):
    assert intent.says_upkeep(said) == is_upkeep


@settings(max_examples=300)
@given(st.sampled_from(list(EDITS.values())), st.booleans(), st.data())
def test_any_two_texts_are_compared_without_an_error(edit, is_fix, data):
    def cut(code):
        start, length = data.draw(st.integers(0, len(code))), data.draw(st.integers(0, 20))
        return (code[:start] + code[start + length :]).encode()

    path, old, new = edit[0], cut(edit[1]), cut(edit[2])
    for each in undoings([Versions(path, language_of(path), old, new)], is_fix=is_fix):
        assert 0 <= each.shown.start <= each.shown.end <= len(new)
        assert each.files[path] != new
