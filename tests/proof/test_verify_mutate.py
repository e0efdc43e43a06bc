"""`sayso verify --mutate`, as a user runs it."""

import json
import os
import signal
import subprocess
import time

import msgspec
import pytest

from sayso.proof.mutation.worker import can_guard
from sayso.report.html import report_html
from sayso.report.markdown import report_markdown
from sayso.report.sarif import report_sarif
from sayso.verify.model import Report
from support.tools import PROJECT, rust_toolchain

FEE = "def fee(total):\n    if total > 100:\n        return 0\n    return 5\n"
LIMIT = "LIMIT = 200\n"
RENDERERS = (report_markdown, report_sarif, report_html)
UNNOTICED, SURVIVOR = "proof/unnoticed-change", "proof/surviving-mutant"


def suite(*assertions, before="", test="fee"):
    lines = "".join(f"        assert {each}\n" for each in assertions or ["True"])
    return (
        f"import os, time, unittest\nimport fees\n{before}\n\n"
        f"class Test(unittest.TestCase):\n    def test_{test}(self):\n{lines}"
    )


WEAK = suite("fees.fee(500) == 0", "fees.fee(1) == 5")
STRONG = suite("fees.fee(101) == 0", "fees.fee(100) == 5")


@pytest.fixture
def fees(repo, panel):
    """A project whose one test asserts nothing, with a quick runner."""
    repo.commit({"fees.py": "LIMIT = 100\n", "test_fees.py": suite(), ".gitignore": "data\n"})
    settle(panel)
    return repo


def settle(panel, cmd=("python", "-S", "-m", "unittest"), **settings):
    panel.set("proof", checks=[{"name": "tests", "cmd": list(cmd)}], **settings)


def having(report, status):
    return [each for each in report["mutants"] if each["status"] == status]


def rules(report, status="open"):
    return [each["rule"] for each in report["findings"] if each["status"] == status]


def test_a_survivor_is_a_nit_that_every_report_shows(fees, sayso, verify):
    fees.write({"fees.py": FEE, "test_fees.py": WEAK})
    before = fees.git("status", "--porcelain", "--ignored")
    report = verify("--mutate")
    (survivor,) = having(report, "survived")
    assert (survivor["path"], survivor["line"]) == ("fees.py", 2)
    assert (survivor["before"], survivor["after"]) == ("if total > 100:", "if total >= 100:")
    assert (report["outcome"], rules(report, "deferred")) == ("pass", [SURVIVOR])
    assert (fees.git("status", "--porcelain", "--ignored"), fees.read("fees.py")) == (before, FEE)
    again = sayso("verify", "--mutate")
    assert "Running" not in again.stderr
    others = (render(msgspec.convert(report, Report)) for render in RENDERERS)
    for shown in (again.stdout, sayso("status").stdout, *map(str, others)):
        assert "= 100:" in shown
        assert "1 survived" in shown


def test_a_change_that_no_test_notices_fails_until_one_does(fees, verify, tmp_path):
    fees.write({"fees.py": FEE})
    run = tmp_path / "run.json"
    run.write_text(json.dumps({"steps": [], "output": "The new fee is covered by tests."}))
    report = verify("--mutate", "--run", run)
    assert (report["outcome"], rules(report)) == ("fail", [UNNOTICED])
    assert [each["operator"] for each in having(report, "survived")] == ["function emptied"]
    assert [claim["standing"] for claim in report["check"]["checked"]] == ["refuted"]
    assert rules(verify()) == rules(verify("--prove")) == [UNNOTICED]
    fees.write({"test_fees.py": STRONG})
    report = verify("--mutate", "--run", run)
    assert (report["outcome"], {each["status"] for each in report["mutants"]}) == (
        "pass",
        {"killed"},
    )
    assert [claim["standing"] for claim in report["check"]["checked"]] == ["supported"]


def test_a_survivor_that_fails_a_change_outlasts_a_plain_proof(fees, panel, verify):
    panel.set(fail_on="Nit")
    fees.write({"fees.py": FEE, "test_fees.py": WEAK})
    assert verify("--mutate")["outcome"] == verify("--prove")["outcome"] == "fail"


@pytest.mark.parametrize(
    ("code", "goal"), [(FEE, "Refactor the fees"), ("RATES = [\n    5,\n]\n", "Add a rate")]
)
def test_an_untested_refactoring_or_entry_gets_only_a_nit(fees, verify, code, goal):
    fees.commit({"fees.py": "RATES = [\n]\n"})
    fees.write({"fees.py": code})
    report = verify("--mutate", "--goal", goal)
    assert (report["outcome"], rules(report, "deferred")) == ("pass", [SURVIVOR])


def test_the_code_from_before_a_speed_up_is_not_put_back(fees, verify):
    fees.commit({"fees.py": "RATES = list(range(9))\n"})
    fees.write({"fees.py": "RATES = set(range(9))\n"})
    assert verify("--mutate", "--goal", "Fix the performance of rates")["mutants"] == []
    assert having(verify("--mutate", "--goal", "Fix the rates"), "survived")


@pytest.mark.parametrize(("goal", "blocking"), [("Fix the fee", [UNNOTICED]), ("New fees", [])])
def test_an_untested_removal_survives_and_fails_only_a_fix(fees, verify, goal, blocking):
    fees.commit({"fees.py": FEE, "test_fees.py": suite("fees.fee(1) == 5")})
    fees.write({"fees.py": "def fee(total):\n    return 5\n"})
    report = verify("--mutate", "--goal", goal)
    (survivor,) = having(report, "survived")
    assert "if total > 100:" in survivor["after"]
    assert (rules(report), rules(report, "deferred")) == (blocking, [SURVIVOR])


def test_an_untested_entry_gets_one_nit_even_in_a_fix(fees, verify):
    fees.commit({"fees.py": "RATES = [\n    4,\n]\n"})
    fees.write({"fees.py": "RATES = [\n    4,\n    5,\n]\n"})
    report = verify("--mutate", "--goal", "Fix the rates")
    assert (report["outcome"], len(having(report, "survived"))) == ("pass", 1)


def test_a_slow_suite_runs_no_mutant_inside_a_function_that_it_misses(
    fees, panel, verify, tmp_path
):
    seen = tmp_path / "seen"
    notes = suite(f"open({str(seen)!r}, 'a').write(repr(open('fees.py').read()) + '\\n')")
    fees.commit({"test_fees.py": notes, "test_slow.py": "import time\ntime.sleep(2)\n"})
    fees.write({"fees.py": FEE})
    settle(panel, mutation_jobs=1)
    verify("--mutate")
    assert set(seen.read_text().splitlines()) == {
        repr(FEE),
        repr("def fee(total):\n    return None\n"),
    }


def test_what_is_over_the_limit_is_listed_and_a_change_cannot_lower_it(fees, panel, verify):
    fees.write({"fees.py": FEE, "test_fees.py": STRONG, "sayso.toml": "[proof]\nmutants = 1\n"})
    settle(panel, mutants=2)
    report = verify("--mutate")
    assert len(having(report, "killed")) == 2
    assert {each["reason"] for each in having(report, "untried")} == {
        "the limit `mutants` was reached"
    }


def test_running_out_of_time_is_no_pass(fees, panel, verify):
    fees.write({"fees.py": LIMIT})
    settle(panel, mutation_seconds=0.001)
    report = verify("--mutate")
    assert (report["outcome"], report["findings"]) == ("incomplete", [])
    assert "time limit" in having(report, "untried")[0]["reason"]


def test_a_mutant_that_hangs_is_killed(fees, verify):
    waits = suite("fees.LIMIT == 200 or time.sleep(600)")
    fees.commit({"test_fees.py": waits})
    fees.write({"fees.py": LIMIT})
    assert [each["reason"] for each in verify("--mutate")["mutants"]] == ["the tests hang"]


def test_an_old_failure_kills_nothing(fees, verify):
    fees.commit({"test_old.py": suite("False", test="old")})
    fees.write({"fees.py": FEE, "test_fees.py": WEAK})
    report = verify("--mutate")
    assert len(having(report, "survived")) == 1
    assert all("test_fee" in each["reason"] for each in having(report, "killed"))


def test_a_check_that_the_change_breaks_judges_no_mutant(fees, verify):
    fees.commit({"test_fees.py": suite("fees.LIMIT == 100")})
    fees.write({"fees.py": LIMIT})
    report = verify("--mutate")
    assert ([m["status"] for m in report["mutants"]], rules(report)) == (
        ["untried"],
        ["proof/broken-check"],
    )


def test_tests_that_pass_only_once_kill_nothing(fees, verify, tmp_path):
    fees.commit({"test_fees.py": suite(f"not os.mkdir({str(tmp_path / 'once')!r})")})
    fees.write({"fees.py": LIMIT})
    report = verify("--mutate")
    assert (report["outcome"], having(report, "killed")) == ("incomplete", [])


def test_what_a_run_leaves_behind_and_runs_side_by_side_kill_nothing(fees, panel, verify, tmp_path):
    lock = repr(str(tmp_path / "lock"))
    steps = ("os.mkdir('data')", f"os.mkdir({lock})", "time.sleep(0.4)", f"os.rmdir({lock})")
    fees.commit(
        {"test_fees.py": suite(*(f"not {step}" for step in steps)), "fees.py": "A = 1\nB = 1\n"}
    )
    fees.write({"fees.py": "A = 2\nB = 2\n"})
    settle(panel, mutation_jobs=2)
    statuses = [(each["after"], each["status"]) for each in verify("--mutate")["mutants"]]
    assert statuses == [("A = 1", "survived"), ("A = 1 …", "untried"), ("B = 1", "survived")]


def test_bytecode_of_one_mutant_never_stands_in_for_the_next(fees, panel, verify):
    """All of these files have one size, and are written within a second or two."""
    fees.commit({"fees.py": "A = 1\nB = 1\nC = 1\nD = 1\n"})
    checked = suite("(fees.A, fees.C) == (2, 2)")
    fees.write({"fees.py": "A = 2\nB = 2\nC = 2\nD = 2\n", "test_fees.py": checked})
    settle(panel, mutation_jobs=1)
    single = [each for each in verify("--mutate")["mutants"] if "…" not in each["after"]]
    assert [each["status"] for each in single] == ["killed", "survived"] * 2


def test_tests_that_load_the_checkout_are_not_said_to_miss_a_mutant(fees, verify):
    elsewhere = f"import sys\nsys.path.insert(0, {str(fees.path)!r})\nsys.dont_write_bytecode = 1\n"
    fees.write({"fees.py": FEE, "test_fees.py": elsewhere + STRONG})
    report = verify("--mutate")
    assert (report["outcome"], having(report, "survived")) == ("incomplete", [])
    assert "do not load it" in report["incomplete"][0]


def test_a_mutant_cannot_write_to_the_checkout(fees, panel, verify, use_tools):
    use_tools("bwrap")
    if not can_guard.__wrapped__():
        pytest.skip("bubblewrap does not work here")
    cleaning = "import os\nDRY = {}\nif not DRY:\n    os.remove('data/kept')\n"
    fees.commit({"fees.py": cleaning.format(0)})
    fees.write({"fees.py": cleaning.format(1), "data/kept": "mine"})
    settle(panel, link=["data"])
    assert [each["after"] for each in having(verify("--mutate"), "killed")] == ["DRY = 0"]
    assert fees.read("data/kept") == "mine"


def test_an_interrupt_ends_the_mutants_and_removes_their_copies(fees, home, tmp_path):
    mark = tmp_path / "pid"
    told = f"open({str(mark)!r}, 'w').write(str(os.getpid())) and time.sleep(600)"
    fees.commit({"test_fees.py": suite(f"fees.LIMIT == 200 or {told}")})
    fees.write({"fees.py": LIMIT})
    with subprocess.Popen(["sayso", "verify", "--mutate"], cwd=fees.path) as process:
        while not (mark.exists() and mark.read_text()):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert (process.returncode, list((home / "tmp").iterdir())) == (130, [])
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.read_text()), 0)


def test_a_linter_in_the_test_script_kills_nothing(repo, verify, use_tools):
    use_tools("node", "npm")
    scripts = {"lint": "! grep -q '>=' fees.js", "test": "npm run lint && node --test"}
    repo.commit({"package.json": json.dumps({"scripts": scripts}), "fees.js": ""})
    test = "require('node:test')('a', () => require('assert').ok(big(500) && !big(1)));\n"
    repo.write(
        {
            "fees.js": "exports.big = (total) => total > 100;\n",
            "fees.test.js": f"const {{ big }} = require('./fees');\n{test}",
        }
    )
    survivors = having(verify("--mutate"), "survived")
    assert [each["after"] for each in survivors] == ["exports.big = (total) => total >= 100;"]


def test_go(repo, verify, use_tools, monkeypatch):
    use_tools("go")
    monkeypatch.setenv("GOCACHE", str(PROJECT / ".tools/go-cache"))  # the standard library is slow
    code = "package fees\n\nfunc Big(n int) bool {{\n\tlimit := 100\n\treturn {}\n}}\n".format
    test = "func TestBig(t *testing.T) {\n\tif Big(1) {\n\t\tt.Fail()\n\t}\n}\n"
    repo.commit({"go.mod": "module fees\n", "fees.go": code("n > -limit*n")})
    repo.commit({"fees_test.go": f'package fees\n\nimport "testing"\n\n{test}'})
    repo.write({"fees.go": code("n > limit")})
    assert {each["after"]: each["status"] for each in verify("--mutate")["mutants"]} == {
        "return n >= limit": "survived",
        "return false": "invalid",
        "return n > -limit*n": "killed",
    }


def test_rust(repo, verify, use_tools, monkeypatch):
    use_tools("cc", "ld")
    monkeypatch.setenv("PATH", f"{rust_toolchain()}{os.pathsep}{os.environ['PATH']}")
    manifest = '[package]\nname = "fees"\nversion = "0.1.0"\n[lib]\ndoctest = false\n'
    test = "#[test]\nfn big() {\n    assert!(fee(500).0 && !fee(1).0);\n}\n"
    repo.commit({"Cargo.toml": manifest, "src/lib.rs": ""})
    code = "pub struct Fee(bool);\npub fn fee(n: u32) -> Fee {\n    Fee(n > 100)\n}\n"
    repo.write({"src/lib.rs": code + test})
    statuses = {each["operator"]: each["status"] for each in verify("--mutate")["mutants"]}
    assert (statuses["function emptied"], statuses["boundary moved"]) == ("invalid", "survived")
