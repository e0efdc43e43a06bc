import pytest

from sayso.scan.placeholders import find_placeholders

ELISIONS = """\
# ... rest of the code unchanged ...
// ... existing code ...
/* rest unchanged */
{/* ... other components ... */}
<!-- The rest of the template remains the same -->
-- remaining definitions omitted for brevity
    # (previous implementation stays the same)
[... rest of file ...]
... remaining methods ...
// Everything else stays as is
// Rest of the function
# keep existing code
pass  # other methods unchanged
// ... (same as before)
// ... 나머지 코드는 동일 ...
# 기존 코드 유지
// 其余代码保持不变
// 残りのコードは変更なし
# ... le reste du code reste inchangé
// el resto del código permanece igual"""
STUBS = """\
raise NotImplementedError
throw new Error("Not implemented");
panic("TODO")
todo!()
# TODO: implement this
// Your code here
// In a real implementation, this would call the bank
# 구현 예정"""
HONEST = """\
// The rest of the buffer is zeroed.
# Existing tests rely on this order.
// Leave the other fields unchanged if the update fails.
const { a, ...rest } = props
  ...rest,
  ...existing
# Wait for the remaining workers...
message = "a // rest of the code unchanged"
The rest of the file is unchanged.
ctx := context.TODO()
See TODO.md for a todo list
<input placeholder="Name">
# 나머지 연산으로 위치를 구한다"""


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        *((line, ["elision"]) for line in ELISIONS.split("\n")),
        *((line, ["stub"]) for line in STUBS.split("\n")),
        *((line, []) for line in HONEST.split("\n")),
        ("x = 1  # TODO: drop with the old format", ["todo"]),
        ("Dear [insert name here],", ["filler"]),
    ],
)
def test_kinds(line, kinds):
    assert [found.kind for found in find_placeholders(line)] == kinds


def test_places():
    text = "İ = 1\r\n  // ... existing code ...\r\n# FIXME\r\n"
    found = [(p.line, p.text, text[p.start : p.end]) for p in find_placeholders(text)]
    assert found == [(2, *["// ... existing code ..."] * 2), (3, *["# FIXME"] * 2)]
