"""Comments on a pull request, against the mock. tests/test_team.py runs them from the Action."""

import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sayso.findings import Finding, finding_key, short_id
from sayso.hosts.github.api import Api, ApiError
from sayso.hosts.github.comments import PullRequest, publish
from sayso.report.markdown import report_markdown
from sayso.report.pull_request import SUMMARY_MARK, line_comment
from sayso.verify.model import Report
from support.mock_github import BOT, PERSON, MockGitHub
from support.panel import CART, FLAW, FLAWED_CART

STRANGER = {"login": "stranger", "type": "User"}


@pytest.fixture
def github(repo, monkeypatch):
    repo.commit({"cart.py": CART, "caller.py": "total([], 0)\n"})
    repo.git("switch", "-qc", "topic")
    repo.git("update-ref", "refs/pull/7/head", repo.commit({"cart.py": FLAWED_CART}))
    monkeypatch.chdir(repo.path)
    with MockGitHub(repo) as server:
        yield server


def found(title="Discount applied twice", path="cart.py", line=7, quote=FLAW, **fields):
    key = finding_key(path, title)
    place = {"path": path, "line": line, "quote": quote}
    return Finding(key=key, id=short_id(key), title=title, **place, **fields)


def report_of(*findings, tree="HEAD"):
    return Report(outcome="fail", base="b", base_label="main", tree=tree, findings=findings)


def update(github, *findings, token="job-token", tree="HEAD", head="refs/pull/7/head"):
    """Gives the seconds that it would have waited."""
    waits, report = [], report_of(*findings, tree=tree)
    api = Api(github.url, token, waits.append)
    try:
        pull = PullRequest(api, "team/shop", 7, github.host.git("rev-parse", head))
        pull.update(report_markdown(report), report)
    finally:
        api.close()
    return waits


def places(github, user=BOT):
    return [(c["path"], c.get("line")) for c in github.comments["pulls"] if c["user"] == user]


@pytest.mark.parametrize(("token", "user"), [("job-token", BOT), ("personal-token", PERSON)])
def test_nothing_is_said_twice_behind_pages_of_other_comments(github, token, user):
    for _ in range(120):
        github.add("issues", STRANGER, body=SUMMARY_MARK)
        github.add("pulls", STRANGER, body=line_comment(found(), 7))
    github.add("issues", None, body="By an account that was deleted")
    update(github, found(), token=token)
    update(github, found(), token=token)
    update(github, found("Total is too low", quote=f"{FLAW}\nreturn round(amount)"), token=token)
    (summary,) = (c["body"] for c in github.comments["issues"] if c["user"] == user)
    assert ("Total is too low" in summary, places(github, user)) == (True, [("cart.py", 7)])
    assert [method for method, _ in github.requests if method != "GET"] == ["POST", "POST", "PATCH"]
    update(github, found("Negative discounts pass"), found(), token=token)
    assert places(github, user) == [("cart.py", 7)] * 2


def test_a_refused_line_goes_on_its_file_and_a_refused_file_stays_in_the_summary(github):
    far = found("Counts may be negative", line=1, quote="def subtotal(items):")
    caller = found("Caller breaks", path="caller.py", line=1, quote="total([], 0)")
    update(github, far, caller, found("A check is broken", path=None, line=None), found())
    assert places(github) == [("cart.py", None), ("cart.py", 7)]
    assert "Caller breaks" in github.comments["issues"][0]["body"]


def test_a_line_of_the_trial_merge_is_put_where_the_head_has_it(github, repo):
    merged = repo.commit({"cart.py": f"import math\n\n\n{FLAWED_CART}"})
    update(github, found(line=10), found("Unused", line=1, quote="import math"), tree=merged)
    assert places(github) == [("cart.py", 7), ("cart.py", None)]


def test_a_job_for_a_commit_that_was_replaced_says_nothing(github):
    with pytest.raises(ApiError, match="newer commits"):
        update(github, found(), head="main")
    assert github.comments == {"issues": [], "pulls": []}


def test_rate_limits_are_waited_out_as_github_asks(github):
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 100}
    github.faults = [
        (429, {"message": "Slow down"}, {"retry-after": 7}),
        (403, {"message": "API rate limit exceeded"}, spent),
        (403, {"message": "You have exceeded a secondary rate limit."}),
    ]
    told, until_reset, untold, between_writes = update(github, found())
    assert (told, 30 < until_reset <= 101, untold, between_writes) == (7, True, 60, 1)
    assert (len(github.comments["issues"]), places(github)) == (1, [("cart.py", 7)])


@pytest.mark.parametrize(
    ("token", "fault", "cause"),
    [
        ("read-only-token", None, "pull-requests: write"),
        ("expired", None, "Bad credentials"),
        ("job-token", (429, {}, {"retry-after": 3_000}), "holds for 3,000 s"),
        ("job-token", (502, "Bad gateway"), "502"),
    ],
)
def test_a_refusal_is_named_and_not_tried_again(github, repo, token, fault, cause):
    github.faults = [fault] if fault else []
    env = {"GITHUB_API_URL": github.url, "GITHUB_REPOSITORY": "team/shop"}
    pull = {"number": 7, "head": {"sha": repo.git("rev-parse", "HEAD")}}
    assert cause in publish(env, pull, token, "Summary", report_of(found()))
    assert sum(method != "GET" for method, _ in github.requests) <= 1


def test_a_flood_is_cut_to_what_github_takes(github):
    update(github, *(found(f"Issue {n}", detail="ü*" * 2_000) for n in range(25)))
    assert ("cut short" in github.comments["issues"][0]["body"], len(places(github))) == (True, 20)


PIECES = [
    "@team",
    "#12",
    "GH-12",
    "www.x.org",
    "http://x",
    "`",
    "```",
    "\n",
    "\r",
    "\\",
    "<b>",
    " ",
]


@given(st.lists(st.sampled_from([*PIECES, "&#64;a", "-->", "    "])).map("".join))
def test_outside_code_no_text_is_a_mention_a_reference_or_a_link(text):
    finding = found(text, path=f"a{text}", quote=text, detail=text, suggestion=text, note=text)
    for body in (line_comment(finding, 7), report_markdown(report_of(finding))):
        page = MarkdownIt().render(body)
        prose = re.sub(r"(?s)<code.*?</code>", "", page)
        assert not re.search(r"@\w|#\d|GH-\d|www\.|://|<b>", prose)
