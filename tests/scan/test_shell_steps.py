import pytest

from sayso.scan.shell_steps import and_steps, is_one_pipeline, plain_words


@pytest.mark.parametrize(
    "steps",
    [
        [],
        ["eslint .", "jest 2>&1 | tee é.log", "echo 'a && b'"],
        ["(cd web && jest)", "CI=1 mocha > out", "if a && b; then c; fi"],
        ["lint; jest || true", "tsc"],
    ],
)
def test_steps_come_back_as_written(steps):
    assert and_steps(" && ".join(steps)) == and_steps(" &&\n".join(steps)) == steps


def test_one_pipeline():
    assert all(map(is_one_pipeline, ["jest", "A=1 tape 'a;b' 2>&1 | tap-spec"]))
    assert not any(map(is_one_pipeline, ["", "a; b", "a || b", "a\nb", "(a)", "a $(b)"]))


def test_plain_words():
    assert plain_words("jest -t 'a b'") == ("jest", "-t", "a b")
    assert not any(map(plain_words, ["A=1 jest", "mocha t/*.js", "jest $A", "a | b", "a 'b"]))
