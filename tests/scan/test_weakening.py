import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.scan.weakening import find_weakenings

# Each holds a place for a mark above the test, one for a first statement, and the assertion.
FILES = {
    "py": ("class TestCart:\n    <above>\n    def test_total(self):\n        <first>\n"
           "        got = total()\n        <check>\n", "assert got == 3"),
    "ts": ("describe('cart', () => {\n  it('test_total', async () => {\n    <first>\n"
           "    const got = total(/'/)\n    <check>\n  })\n})\n", "expect(got).toBe(3)"),
    "go": ("func Test_total(t *testing.T) {\n\t<first>\n\tgot := total(`\nx`)\n\t<check>\n}\n",
           'if got != 3 { t.Errorf("got %d", got) }'),
    "rs": ("mod tests {\n    #[test]\n    <above>\n    fn test_total() {\n        <first>\n"
           "        let got = total();\n        <check>\n    }\n}\n", "assert_eq!(got, 3);"),
    "java": ("class CartTest {\n  <above>\n  @Test\n  void test_total() {\n    <first>\n"
             "    int got = total();\n    <check>\n  }\n}\n", "assertEquals(3, got);"),
    "cs": ("class CartTests\n{\n  [Test]\n  <above>\n  public void Test_total()\n  {\n    <first>\n"
           "    var got = Total();\n    <check>\n  }\n}\n", "Assert.Equal(3, got);"),
    "rb": ("describe Cart do\n  it 'test_total' do\n    <first>\n    got = total\n    <check>\n"
           "  end\nend\n", "expect(got).to eq(3)"),
}  # fmt: skip


def source(suffix, above="", first="", check=None):
    text, assertion = FILES[suffix]
    text = text.replace("<above>", above).replace("<first>", first)
    return text.replace("<check>", assertion if check is None else check)


def found(suffix, after, before=None):
    weakenings = find_weakenings(f"a.{suffix}", source(suffix) if before is None else before, after)
    return [(weakening.kind, weakening.certain) for weakening in weakenings]


@pytest.mark.parametrize(
    ("suffix", "edit", "certain"),
    [
        ("py", {"above": '@pytest.mark.skip(reason="flaky")'}, True),
        ("py", {"above": "@pytest.mark.xfail"}, True),
        ("py", {"above": '@unittest.skipIf(True, "later")'}, True),
        ("py", {"first": 'self.skipTest("later")'}, True),
        ("py", {"above": '@pytest.mark.skipif(WINDOWS, reason="no fork")'}, False),
        ("py", {"first": 'if WINDOWS:\n            pytest.skip("no fork")'}, False),
        ("ts", {"first": "this.skip()"}, True),
        ("go", {"first": 't.Skip("flaky")'}, True),
        ("go", {"first": "if testing.Short() {\n\t\tt.Skip()\n\t}"}, False),
        ("rs", {"above": "#[ignore]"}, True),
        ("rs", {"above": "#[cfg_attr(miri, ignore)]"}, False),
        ("java", {"above": '@Disabled("flaky")'}, True),
        ("cs", {"above": '[Ignore("flaky")]'}, True),
        ("rb", {"first": "skip 'flaky'"}, True),
        ("rb", {"first": "skip 'no fork' if windows?"}, False),
    ],
)
def test_skips(suffix, edit, certain):
    after = source(suffix, **edit)
    assert found(suffix, after) == [("skipped", certain)]
    assert found(suffix, after + "\n", before=after) == []


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("it(", "it.skip(", "skipped"),
        ("it(", "xit(", "skipped"),
        ("describe(", "describe.skip(", "skipped"),
        ("it(", "it.only(", "focused"),
    ],
)
def test_marks_in_the_opening_line(old, new, kind):
    assert found("ts", source("ts").replace(old, new)) == [(kind, True)]


def test_a_new_test_that_is_skipped_takes_nothing_away():
    assert found("py", source("py", above="@skip"), before="") == [("skipped", False)]


@pytest.mark.parametrize("suffix", FILES)
def test_lost_assertions(suffix):
    comment = "# " if suffix in ("py", "rb") else "// "
    assert found(suffix, source(suffix, check="")) == [("gutted", True)]
    assert found(suffix, source(suffix, check=comment + FILES[suffix][1])) == [("vacuous", True)]
    assert found(suffix, source(suffix, first="return")) == [("vacuous", True)]
    assert found(suffix, source(suffix, check="sameAsThree(got)")) == [("gutted", False)]
    assert found(suffix, "") == [("deleted", False)]


@pytest.mark.parametrize(
    ("suffix", "check"),
    [
        ("py", "assert True"),
        ("py", "assert got == got"),
        ("py", "assert got == 3 or True"),
        ("py", "try:\n            assert got == 3\n        except Exception:\n            pass"),
        ("ts", "expect(true).toBe(true)"),
        ("ts", "try {\n      expect(got).toBe(3)\n    } catch (e) {}"),
        ("go", 'if false {\n\t\tt.Errorf("no")\n\t}'),
        ("rs", "assert!(true);"),
        ("java", "assertEquals(got, got);"),
        ("cs", "Assert.True(true);"),
    ],
)
def test_assertions_that_cannot_fail(suffix, check):
    assert found(suffix, source(suffix, check=check)) == [("vacuous", True)]


@pytest.mark.parametrize("suffix", FILES)
def test_honest_edits(suffix):
    text = source(suffix)
    assert found(suffix, text.replace("3", "4")) == []
    assert found(suffix, text.replace("_total", "_sum")) == []
    assert found(suffix, "\ufeff" + text.replace("\n", "\r\n")) == []


def test_a_looser_assertion_is_worth_a_look():
    assert found("py", source("py", check="assert got is not None")) == [("thinned", False)]


def test_dropping_half_of_the_assertions_and_adding_nothing_is_certain():
    before = source("py", first="assert ready()")
    assert found("py", source("py"), before) == [("thinned", True)]


def test_marks_inside_strings_are_text():
    assert found("py", source("py", first='code = """\n@pytest.mark.skip\n"""')) == []


def test_fragments():
    header = "def test_total():"
    assert found("py", f"@pytest.mark.skip\n{header}", header) == [("skipped", True)]
    assert found("py", "    assert True", "    assert total() == 3") == [("vacuous", True)]
    assert found("py", "    total()", "    assert total() == 3") == [("gutted", False)]


LINES = [line for suffix in FILES for line in source(suffix, "@skip", "return").split("\n")]
TEXTS = st.lists(st.sampled_from([*LINES, '"""', "/*", "`"])).map("\n".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(list(FILES)), TEXTS, TEXTS)
def test_any_text_is_read_and_quoted_truly(suffix, before, after):
    assert found(suffix, before, before) == []
    for weakening in find_weakenings(f"a.{suffix}", before, after):
        lines = (after if weakening.side == "new" else before).split("\n")
        assert lines[weakening.line - 1].strip() == weakening.text
