from hypothesis import given
from hypothesis import strategies as st

from sayso.findings import Finding
from sayso.matching import group
from support.matching import read_places

WORDINGS = [f for issues in read_places("tuning_cases.txt")[:3] for issue in issues for f in issue]


def titled(*pairs):
    return [(reviewer, Finding(title=title)) for reviewer, title in pairs]


def test_nothing():
    assert group([]) == []


def test_three_issues_on_one_line_stay_three():
    issues = read_places("tuning_cases.txt")[1]
    reports = [(reviewer, issue[n]) for issue in issues for n, reviewer in enumerate("ab")]
    assert group(reports) == [[0, 1], [2, 3], [4, 5]]


def test_a_finding_about_two_issues_does_not_chain_them():
    groups = group(
        titled(
            ("a", "SQL injection in find_user"),
            ("b", "SQL injection in find_user, and the cursor is never closed"),
            ("c", "The cursor is never closed"),
        )
    )
    assert groups in ([[0, 1], [2]], [[0], [1, 2]])


def test_one_reviewer_joins_itself_only_by_repeating():
    reports = titled(
        ("a", "Cursor is never closed"), ("a", "cursor is never closed."), ("a", "Cursor leaks")
    )
    assert group(reports) == [[0, 1], [2]]


def test_a_restatement_of_an_agreed_issue_joins_it():
    reports = titled(
        ("a", "Typo: recieveMessage should be receiveMessage in the client"),
        ("a", "Typo: recieveMessage should be receiveMessage in the server"),
        ("b", "recieveMessage is misspelled; rename it to receiveMessage"),
    )
    assert group(reports) == [[0, 1, 2]]


def test_the_same_words_pair_up_by_line():
    reports = [
        (reviewer, Finding(title="Missing null check", path="a.py", line=line))
        for reviewer, line in (("a", 10), ("a", 14), ("b", 14), ("b", 10))
    ]
    assert group(reports) == [[0, 3], [1, 2]]


def test_hundreds_of_alike_findings_each_find_their_partner():
    reports = [
        (reviewer, Finding(title=wording.format(f"load_part{n}")))
        for n in range(300)
        for reviewer, wording in (("a", "{} leaks its socket"), ("b", "Socket not closed in {}"))
    ]
    assert group(reports) == [[n, n + 1] for n in range(0, 600, 2)]


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(WORDINGS)), max_size=12), st.data()
)
def test_a_partition_that_ignores_order(reports, data):
    def issues(given):
        groups = group(given)
        assert sorted(index for each in groups for index in each) == list(range(len(given)))
        return sorted(sorted(repr(given[index]) for index in each) for each in groups)

    assert issues(reports) == issues(data.draw(st.permutations(reports)))
