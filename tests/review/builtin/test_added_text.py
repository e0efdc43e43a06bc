import pytest

from support.secrets import github_token, key_lines, private_key

TOKEN = github_token()
CART = "def total(cart):\n    net = sum(cart)\n    tax = net / 5\n    return net + tax\n"
CONFLICT = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_secret_is_placed_and_never_shown(check, encoding):
    (finding,) = check({}, {"a.py": f'# café\r\nKEY = "{TOKEN}"\r\n'.encode(encoding)})
    assert (finding.place, finding.severity, finding.models) == ("a.py:2", "P0", ("builtin",))
    assert finding.quote == 'KEY = "[masked github-token]"'


def test_a_replaced_private_key_is_found_without_its_header_in_the_diff(check):
    (finding,) = check({"id.pem": private_key(1)}, {"id.pem": private_key(2)})
    assert finding.severity == "P0"
    assert key_lines(2)[0] not in repr(finding)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("net = sum(cart)\n    # ... rest unchanged", "elision P1"),
        ("raise NotImplementedError", "placeholder P1"),
    ],
)
@pytest.mark.parametrize("header", ["", "# @generated\n"])
def test_working_code_replaced(rules, header, body, expected):
    after = f"{header}def total(cart):\n    {body}\n"
    assert rules({"a.py": header + CART}, {"a.py": after}) == [expected]


def test_what_only_moved_is_not_added(rules):
    line = f'KEY = "{TOKEN}"  # TODO: rotate\n'
    assert rules({"a.py": CART + line, "b.py": CART}, {"a.py": CART, "b.py": line + CART}) == []


def test_excluded_and_binary_files_are_not_checked(rules):
    files = {"vendor/a.txt": CONFLICT, "a.bin": b"\0\1\2" * 99 + f"\n{CONFLICT}".encode()}
    assert rules({}, files, exclude=("vendor/**",)) == []
