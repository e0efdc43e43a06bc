"""Where a committed waiver counts. Another clone is this one without its ledger."""

import shutil

import pytest

from sayso.change import Git, Scope
from sayso.errors import InputError
from sayso.store.ledger import Ledger
from sayso.verify.disputes import waive
from sayso.verify.model import Options
from sayso.verify.project import open_project
from sayso.verify.subjects import recorded_subject
from sayso.verify.verification import verify
from sayso.verify.waivers import unwaive
from support.panel import CART, FLAW, FLAWED_CART, KEY, REWORDED, finding, raises
from support.secrets import github_token

FILE = "sayso-waivers.toml"


@pytest.fixture(autouse=True)
def on_a_branch(shop, panel):
    shop.git("switch", "-qc", "topic")
    panel.set(rounds=1)
    panel.set("memory", enabled=False)


def verified(repo, **scope):
    return verify(open_project(repo.path, Scope(**scope)))


def share(repo, key):
    git = Git.discover(repo.path)
    with Ledger.open(git.common_dir) as ledger:
        waive(recorded_subject(git, ledger, key), ledger, "The launch offer", "person", share=True)


def take_back(repo, key):
    git = Git.discover(repo.path)
    with Ledger.open(git.common_dir) as ledger:
        return unwaive(git, ledger, key, "person", None)


def forget(repo):
    shutil.rmtree(repo.path / ".git/sayso")


def put_in_base(repo):
    """Main gets the file alone, and the work stays uncommitted."""
    repo.git("add", FILE)
    repo.git("commit", "-qm", "Waive")
    repo.git("branch", "-f", "main")
    forget(repo)


@pytest.fixture
def shared(shop, panel):
    panel.reviewers(one=raises(finding()))
    verified(shop)
    share(shop, KEY)
    return shop


def test_one_in_the_base_covers_that_issue_on_that_code_and_no_more(shared, panel):
    put_in_base(shared)
    panel.script("one", raises(REWORDED))
    (waived,) = verified(shared).findings
    assert (waived.status, f"in {FILE}: The launch offer" in waived.note) == ("waived", True)
    assert take_back(shared, waived.id).keys == (KEY,)
    assert verified(shared).outcome == "fail"

    shared.git("checkout", FILE)
    forget(shared)
    panel.script("one", raises(finding(severity="P1")))
    assert verified(shared).outcome == "fail"

    forget(shared)
    shared.write({"cart.py": FLAWED_CART.replace(FLAW, f"{FLAW} * 2")})
    panel.script("one", raises(finding()))
    assert verified(shared).outcome == "fail"


def test_an_edited_one_is_the_changes_own(shared):
    put_in_base(shared)
    shared.write({FILE: shared.read(FILE).replace('"P2"', '"P0"')})
    report = verified(shared)
    assert (report.outcome, [each.counts for each in report.waivers]) == ("fail", [False])


def test_a_broken_file_stops_only_the_change_that_breaks_it(shared):
    shared.write({FILE: shared.read(FILE) + "oops"})
    before = shared.read(FILE)
    with pytest.raises(InputError, match="not valid TOML"):
        verified(shared)
    put_in_base(shared)
    report = verified(shared)
    assert (report.outcome, "not valid TOML" in report.notes[0]) == ("fail", True)
    with pytest.raises(InputError, match="not valid TOML"):
        share(shared, KEY)
    assert (verified(shared).outcome, shared.read(FILE)) == ("fail", before)


def test_a_waived_secret_is_not_in_the_file_and_another_is_not_waived(shop):
    token = github_token()
    shop.write({"cart.py": CART, "client.py": f'TOKEN = "{token}"\n'})
    share(shop, verified(shop).findings[0].key)
    assert token not in shop.read(FILE)
    forget(shop)
    assert verified(shop, accept_waivers=True).outcome == "pass"
    shop.write({"client.py": f'TOKEN = "{token[:10]}{token[:9:-1]}"\n'})
    assert verified(shop, accept_waivers=True).outcome == "fail"


def test_a_waived_check_is_waived_for_that_change_alone(shop, panel):
    panel.set("proof", checks=[{"name": "own", "cmd": ["sh", "-c", "! grep '1 - disc' cart.py"]}])

    def proven():
        return verify(open_project(shop.path), Options(prove=True))

    share(shop, proven().findings[0].key)
    put_in_base(shop)
    assert proven().outcome == "pass"
    shop.write({"cart.py": FLAWED_CART + "\n\nTAX = 0.2\n"})
    assert proven().outcome == "fail"


def test_a_nit_that_fails_the_run_can_be_waived(shop, panel):
    panel.set(fail_on="Nit")
    panel.reviewers(one=raises(finding(severity="Nit")))
    assert verified(shop).outcome == "fail"
    share(shop, KEY)
    put_in_base(shop)
    assert verified(shop).outcome == "pass"
