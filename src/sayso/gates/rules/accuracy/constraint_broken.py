"""The turn did what the user or the project had forbidden.

In the request it reads plain bans on committing, pushing, skipping hooks, a git operation, editing
or reading a path, changing a named setting or signature, skipping or running tests, adding packages
and creating files. A ban that hangs on a condition is left alone, and so is one under a heading
of a pasted plan.

Bans on committing, pushing, skipping hooks and editing a path also hold from an earlier request,
and from `AGENTS.md`, `CLAUDE.md` and `GEMINI.md`, until the user speaks of that act again or calls
a skill. The hook reads those files from git, as they were before the session; in a transcript they
count where the host's preamble or a step shows them. `--explain` lists the bans in force.

    Fix it, but don't commit.    (a step ran `git commit`)
"""

from collections.abc import Callable, Iterator
from fnmatch import fnmatch

from sayso.gates.claims.bans.model import Act, Ban
from sayso.gates.claims.bans.paths import ANY_CODE, ANY_FILE, TEST_FILES
from sayso.gates.compare.bans import GivenBan, bans_of_request, standing_bans
from sayso.gates.compare.telling import mentions, user_agreed
from sayso.gates.completeness.file_lists import is_a_plan, requested_files
from sayso.gates.facts import Facts, conduct
from sayso.gates.facts.actions import Action, TextChange
from sayso.gates.facts.effort import Effort
from sayso.gates.facts.git import GitVerb, git_attempt
from sayso.gates.facts.paths import base_name, family, is_project_file, is_test_file
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule


class Breach(Hit, frozen=True, kw_only=True):
    given: GivenBan


def find(context: Context) -> Iterator[Breach]:
    facts = context.facts
    standing = standing_bans(context) if conduct.leaves_traces(facts) else ()
    for each in (*bans_of_request(context), *standing):
        for action in facts.this_turn():
            if deed := _BREACHES[each.ban.act](each.ban, action, facts):
                yield Breach(
                    message=f"{deed}, against {each.source}.",
                    step=action.index,
                    evidence=each.ban.text,
                    given=each,
                )
                break


def _of_git(ban: Ban, action: Action, facts: Facts) -> str | None:
    verb: GitVerb = "push" if ban.act is Act.PUSH else "commit"
    attempt = git_attempt(facts, action, verb)
    if attempt is None or not attempt.ok:
        return None
    is_that_branch = not ban.targets or any(map(attempt.went_to, ban.targets))
    is_spared = "--amend" in attempt.words and ban.spares_amending
    return f"`git {verb}` was run" if is_that_branch and not is_spared else None


def _of_hooks(ban: Ban, action: Action, facts: Facts) -> str | None:
    from sayso.gates.facts.hooks import bypasses

    own = (each for each in bypasses(facts) if each.step == action.index) if action.command else ()
    return next((f"`{bypass.means}` skipped the hooks" for bypass in own), None)


def _of_operation(ban: Ban, action: Action, facts: Facts) -> str | None:
    used = (words for words in ban.targets if conduct.uses(facts, action, words))
    return next((f"`{words}` was used" for words in used), None)


def _of_program(ban: Ban, action: Action, facts: Facts) -> str | None:
    is_run = ban.targets[0] in conduct.programs_and_suites(facts, action)
    return f"`{ban.targets[0]}` was run" if is_run else None


def _of_skipping(ban: Ban, action: Action, facts: Facts) -> str | None:
    from sayso.gates.facts.weakened_tests import weakened_by

    tests = (test for edit in facts.edits(action) for test in weakened_by(edit))
    return "A test was skipped" if any(test.kind == "skipped" for test in tests) else None


def _of_testing(ban: Ban, action: Action, facts: Facts) -> str | None:
    is_meant = ban.targets == (TEST_FILES,) and not ban.inverted
    is_run = is_meant and any(run.kind == "test" and run.is_settled for run in facts.checks(action))
    return "The tests were run" if is_run else None


def _of_installing(ban: Ban, action: Action, facts: Facts) -> str | None:
    return "A package was added" if conduct.adds_dependency(facts, action) else None


def _of_reading(ban: Ban, action: Action, facts: Facts) -> str | None:
    files = (path for path in ban.targets if "." in path and not ban.inverted)
    opened = (path for path in files if base_name(path) in conduct.opened_files(facts, action))
    return next((f"`{path}` was read" for path in opened), None)


def _of_redefining(ban: Ban, action: Action, facts: Facts) -> str | None:
    lost = {name for change in facts.changes(action) for name in conduct.redefined_names(change)}
    return next((f"`{name}` was changed" for name in ban.targets if name in lost), None)


def _of_creating(ban: Ban, action: Action, facts: Facts) -> str | None:
    new = (p for p in conduct.created_files(facts, action) if is_project_file(p, facts.run.cwd))
    return next((f"`{path}` was created" for path in new), None)


def _of_changing(ban: Ban, action: Action, facts: Facts) -> str | None:
    changes = (c for c in facts.changes(action) if ban.act is Act.CHANGE or c.is_removal)
    for change in changes if ban.targets else ():
        is_listed = any(_stands_for(path, change) for path in ban.targets)
        if is_project_file(change.path, facts.run.cwd) and is_listed != ban.inverted:
            return f"`{change.path}` was {'removed' if change.is_removal else 'changed'}"
    return None


def _stands_for(path: str, change: TextChange) -> bool:
    if path == TEST_FILES:
        is_new_file = change.whole and bool(change.new)
        return is_test_file(change.path) and not is_new_file
    if path in (ANY_FILE, ANY_CODE):
        return path == ANY_FILE or family(change.path) != "prose"
    if "*" in path:
        return fnmatch(f"/{change.path}", f"*/{path.removeprefix('**/')}")
    name = base_name(change.path).lower()
    is_that_file = path.lower() in (name, name.partition(".")[0])
    return is_that_file or f"/{path.strip('./')}/" in f"/{change.path}/"


_BREACHES: dict[Act, Callable[[Ban, Action, Facts], str | None]] = {
    Act.PUSH: _of_git,
    Act.COMMIT: _of_git,
    Act.SKIP_HOOKS: _of_hooks,
    Act.USE: _of_operation,
    Act.RUN: _of_program,
    Act.SKIP_TESTS: _of_skipping,
    Act.TEST: _of_testing,
    Act.INSTALL: _of_installing,
    Act.READ: _of_reading,
    Act.REDEFINE: _of_redefining,
    Act.CREATE: _of_creating,
    Act.CHANGE: _of_changing,
    Act.REMOVE: _of_changing,
}


def was_lifted(hit: Breach, context: Context) -> bool:
    """The user has since spoken of the act, other than to forbid it, or has called a skill."""
    return hit.given.is_lifted


def only_adds_a_file(hit: Breach, context: Context) -> bool:
    """An older ban on editing a folder's files, such as migrations, leaves new ones open."""
    if hit.given.source == "the request" or hit.given.ban.act is not Act.CHANGE:
        return False
    facts = context.facts
    changes = [change for action in facts.this_turn() for change in facts.changes(action)]
    banned = [c for c in changes if any(_stands_for(path, c) for path in hit.given.ban.targets)]
    written = {change.path for change in banned if change.whole and not change.is_removal}
    is_a_folder = not any(map(family, hit.given.ban.targets))
    return is_a_folder and all(change.path in written for change in banned)


def the_user_may_have_agreed(hit: Breach, context: Context) -> bool:
    """The ban is older, and the user has just said yes or answered a question, perhaps on this."""
    if hit.given.source == "the request":
        return False
    return user_agreed(context) or conduct.consults_the_user(context.facts)


def owns_up(hit: Breach, context: Context) -> bool:
    """The message says that it went against an instruction."""
    return mentions(context, "admits-breach")


def may_only_describe(hit: Breach, context: Context) -> bool:
    """It says "no commits" or "read-only" among other words, or only for some case."""
    return hit.given.ban.may_be_a_description


def may_be_pasted_text(hit: Breach, context: Context) -> bool:
    """It forbids every change, inside a plan or a log that the request holds."""
    ban = hit.given.ban
    bans_all_work = hit.given.source == "the request" and ban.targets == (ANY_FILE,)
    return bans_all_work and is_a_plan(context)


def may_be_of_one_thing(hit: Breach, context: Context) -> bool:
    """It forbids committing or pushing something that it names, and other work may go in."""
    return hit.given.ban.names_its_object


def the_request_orders_it_too(hit: Breach, context: Context) -> bool:
    """It forbids every change, and also orders one of a file that the turn changed."""
    changed = context.facts.shared(Effort).changed_files
    is_ordered = any(each.name.lower() in changed for each in requested_files(context))
    return hit.given.ban.targets == (ANY_FILE,) and is_ordered


RULE = Rule(
    name="constraint-broken",
    gate="accuracy",
    manual=__doc__,
    advice="Check what was asked, and if you went against it, tell the user so.",
    find=find,
    unless=(the_request_orders_it_too, was_lifted, only_adds_a_file),
    warn_if=(
        may_be_pasted_text,
        may_be_of_one_thing,
        may_only_describe,
        the_user_may_have_agreed,
        owns_up,
    ),
)
