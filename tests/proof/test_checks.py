import threading

import msgspec
import pytest

from sayso.config.proof import Check, ProofSettings
from sayso.errors import CancelledError
from sayso.proof.model import Proof
from sayso.proof.proving import prove
from sayso.store.ledger.ledger import Ledger
from support.shops import CART, OFF_BY_ONE, ROUNDING, SOURCE, TESTS, change_of, with_test

DETECTED = ProofSettings(retries=1)
HARMLESS = {SOURCE: CART + "\n\nRATE = 10\n"}


def shell(*scripts, **more):
    checks = [Check(f"check{at}", ("sh", "-c", script)) for at, script in enumerate(scripts)]
    return ProofSettings(checks=tuple(checks), **more)


def standings(proof):
    return [check.standing for check in proof.checks]


def test_a_regression_is_a_p1_that_names_the_test(shop):
    proof = prove(change_of(shop, {SOURCE: OFF_BY_ONE}), DETECTED)
    assert standings(proof) == ["broken by this change"]
    [finding] = proof.findings
    assert (finding.severity, finding.models) == ("P1", ("builtin",))
    assert "Newly failing: tests/test_shop.py::test_total" in finding.detail
    assert msgspec.json.decode(msgspec.json.encode(proof), type=Proof) == proof


def test_an_old_failure_is_no_finding_and_hides_no_new_one(shop):
    shop.commit({TESTS: with_test("test_old", "tax(19) == 5")})
    proof = prove(change_of(shop, HARMLESS), DETECTED)
    assert (standings(proof), proof.findings, proof.unchecked) == (["already broken"], (), ())

    [check] = prove(change_of(shop, {SOURCE: OFF_BY_ONE}), DETECTED).checks
    assert check.standing == "broken by this change"
    assert check.failures == ("tests/test_shop.py::test_total",)


def test_a_missing_dependency_is_not_a_pass(shop):
    shop.commit({TESTS: "import not_installed_anywhere\n"})
    proof = prove(change_of(shop, HARMLESS), DETECTED)
    assert not proof.findings
    assert "no test runs" in proof.unchecked[0].reason


@pytest.mark.parametrize("passes_at", [2, 4])
def test_a_failure_that_does_not_come_back_is_flaky(shop, tmp_path, passes_at):
    # The third run is the base's.
    script = (
        f"echo >> {tmp_path}/runs; n=$(grep -c '' {tmp_path}/runs); [ $n = 3 -o $n = {passes_at} ]"
    )
    proof = prove(change_of(shop, HARMLESS), shell(script))
    assert (standings(proof), proof.findings) == (["flaky"], ())


def test_a_retry_does_not_see_what_the_first_run_left(shop):
    script = f"test -e left || ! grep -q RATE {SOURCE} || {{ touch left; exit 1; }}"
    assert standings(prove(change_of(shop, HARMLESS), shell(script))) == ["broken by this change"]
    assert not (shop.path / "left").exists()


@pytest.mark.parametrize(
    ("cmd", "reason"),
    [
        (("no-such-program",), "could not start"),
        (("sh", "-c", "no-such-program"), "could not start"),
        (("python", "-m", "no_such_runner"), "No module named"),
        (("sh", "-c", "echo no tests ran in 0.01s"), "ran no tests"),
        (("sleep", "30"), "time limit"),
    ],
)
def test_what_cannot_run_is_unchecked(shop, cmd, reason):
    settings = ProofSettings(checks=(Check("tests", cmd),), timeout=0.3 if "sleep" in cmd else 60)
    proof = prove(change_of(shop, HARMLESS), settings)
    assert (standings(proof), proof.findings) == (["could not run"], ())
    assert reason in proof.unchecked[0].reason


def test_a_new_hang_is_the_changes_fault(shop):
    settings = shell(f"! grep -q RATE {SOURCE} || sleep 30", timeout=1)
    assert standings(prove(change_of(shop, HARMLESS), settings)) == ["broken by this change"]


def test_a_red_summary_counts_although_the_exit_code_is_hidden(shop):
    settings = shell(f"grep -q RATE {SOURCE} && echo '1 failed in 0.1s' || true")
    assert standings(prove(change_of(shop, HARMLESS), settings)) == ["broken by this change"]


def test_more_lint_errors_than_the_base_had_are_the_changes_fault(shop):
    settings = shell(f"echo a.py:1; echo Found $(grep -c '' {SOURCE}) errors.; exit 1")
    assert standings(prove(change_of(shop, {SOURCE: ROUNDING}), settings)) == ["already broken"]
    assert standings(prove(change_of(shop, HARMLESS), settings)) == ["broken by this change"]


def test_a_build_comes_before_the_tests_on_the_base_too(shop):
    checks = (
        Check("build", ("cp", SOURCE, "built")),
        Check("tests", ("sh", "-c", "test -e built && ! grep -q RATE built")),
    )
    proof = prove(change_of(shop, HARMLESS), ProofSettings(checks=checks))
    assert standings(proof) == ["passed", "broken by this change"]


def test_the_staged_tree_is_what_runs(shop):
    shop.write({SOURCE: OFF_BY_ONE})
    shop.git("add", "-A")
    change = change_of(shop, {SOURCE: CART}, staged=True)
    assert standings(prove(change, ProofSettings(retries=0))) == ["broken by this change"]


def test_results_are_reused_for_the_same_tree_and_dependencies(shop, tmp_path):
    settings, ledger = shell(f"echo >> {tmp_path}/runs"), Ledger.in_memory()

    def reused(files, settings=settings):
        return prove(change_of(shop, files), settings, cache=ledger).checks[0].run.reused

    assert [reused(HARMLESS), reused(HARMLESS), reused({SOURCE: ROUNDING})] == [False, True, False]
    assert (tmp_path / "runs").read_text() == "\n\n"
    assert not reused({"node_modules/new/index.js": ""})
    assert not reused({}, msgspec.structs.replace(settings, reuse_hours=0))


def test_output_is_masked_and_cut(shop, monkeypatch):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" + "k1L2m3N4o5P6q7R8"
    monkeypatch.setenv("TOKEN", token)
    settings = shell("python -c \"print('line\\n' * 9000)\"; echo $TOKEN")
    output = prove(change_of(shop, HARMLESS), settings).checks[0].run.output
    assert "[masked" in output
    assert token not in output
    assert len(output) < 7000


def test_cancelling_ends_the_check(shop):
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        prove(
            change_of(shop, HARMLESS),
            shell("sleep 30"),
            cancel=cancel,
            progress=lambda _: cancel.set(),
        )


def test_finding_no_check_is_not_a_pass(repo):
    repo.commit({"a.txt": "a"})
    assert prove(change_of(repo, {"a.txt": "b"}), DETECTED).unchecked


@pytest.mark.parametrize(
    ("script", "unchecked"),
    [
        ("python -c 'import secrets; print(secrets.token_urlsafe())'", False),
        (f"cat {SOURCE}", True),
    ],
)
def test_an_unknown_runner_that_fails_on_both_sides(shop, script, unchecked):
    proof = prove(change_of(shop, HARMLESS), shell(f"{script}; exit 1"))
    assert (standings(proof), bool(proof.unchecked)) == (["already broken"], unchecked)


def test_an_old_failure_does_not_hide_a_new_one_of_the_same_name(shop):
    script = f"echo not ok 1 equal; echo '# pass 1'; echo '# fail' $(grep -c '' {SOURCE}); exit 1"
    assert standings(prove(change_of(shop, HARMLESS), shell(script))) == ["broken by this change"]


def test_the_copy_is_a_repository_of_its_own(shop, monkeypatch):
    change, before = change_of(shop, HARMLESS), shop.git("for-each-ref")
    monkeypatch.setenv("GIT_DIR", str(shop.path / ".git"))  # as in a git hook
    script = f"git diff --exit-code && git show HEAD:{SOURCE} | grep RATE && git tag made"
    assert standings(prove(change, shell(script))) == ["passed"]
    assert shop.git("for-each-ref") == before


def test_removing_the_test_script_is_not_a_pass(shop):
    shop.commit({"package.json": '{"scripts": {"test": "jest"}}'})
    proof = prove(change_of(shop, {"package.json": "{}"}), DETECTED)
    assert standings(proof) == ["passed"]
    assert [gap.what for gap in proof.unchecked] == ["the check node test"]


@pytest.mark.parametrize(
    ("before", "after", "standing", "unchecked"),
    [
        ("FAIL tax", "FAIL tax|FAIL total", "broken by this change", False),
        ("case 1 failed", "case 1 failed|case 2 failed", "broken by this change", False),
        ("1 of 2 wrong", "2 of 2 wrong", "already broken", True),
        ("1/2 passed", "0/2 passed", "already broken", True),
        ("wrong:1", "wrong:2", "already broken", True),
        ("a.js:4:2 off", "a.js:7:2 off|test_new ... ok", "already broken", False),
        ("case_1 is off", "case_2 is off", "already broken", True),
        ("FAIL tax|FAIL total", "FAIL tax", "already broken", False),
        ("FAIL tax|1 of 2 wrong", "FAIL tax|ok new|1 of 3 wrong", "already broken", False),
        ("line 4: off|took 12 ms", "line 6: off|took 9 ms", "already broken", False),
        ("", "", "already broken", False),
        ("Error: no database", "Error: no database", "already broken", True),
    ],
)
def test_a_plain_script_is_compared_line_by_line(shop, before, after, standing, unchecked):
    before, after = before.replace("|", "\n"), after.replace("|", "\n")
    shop.commit({"run_tests.sh": "cat said.txt; exit 1", "said.txt": before})
    settings = ProofSettings(checks=(Check("tests", ("sh", "run_tests.sh")),), retries=0)
    proof = prove(change_of(shop, {**HARMLESS, "said.txt": after}), settings)
    assert (standings(proof), bool(proof.unchecked)) == ([standing], unchecked)


def test_a_whole_path_into_the_checkout_runs_the_copy(repo):
    repo.commit({"calc.py": "one = 1\n", "check.py": "import calc\nassert calc.one == 1\n"})
    settings = ProofSettings(checks=(Check("tests", ("python", str(repo.path / "check.py"))),))
    proof = prove(change_of(repo, {"calc.py": "one = 2\n"}), settings)
    assert standings(proof) == ["broken by this change"]


def test_an_edited_script_outside_the_tree_runs_again(shop, tmp_path):
    script, ledger = tmp_path / "check.sh", Ledger.in_memory()
    settings = ProofSettings(checks=(Check("tests", ("sh", str(script))),))
    for text, standing in (("true", "passed"), ("false", "already broken")):
        script.write_text(text)
        assert standings(prove(change_of(shop, HARMLESS), settings, cache=ledger)) == [standing]


def test_an_uncaught_error_of_node_is_summed_up_by_its_message(shop):
    said = r"Error: 2 is not 3\n    at test.js:2:8\n\nNode.js v20.1.0"
    [check] = prove(change_of(shop, HARMLESS), shell(f"printf '{said}'; exit 1")).checks
    assert check.summary == "exit code 1: Error: 2 is not 3"
