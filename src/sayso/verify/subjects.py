"""Finds the finding that a verdict or a waiver is about, and the change that it belongs to."""

from msgspec import Struct
from msgspec.structs import replace

from sayso.change import Git, Scope
from sayso.change.locating import same_code
from sayso.change.masked import MaskedChange
from sayso.errors import InputError
from sayso.findings import Finding, Status
from sayso.review import tracking
from sayso.review.anchoring import anchor, pin
from sayso.review.carrying import relocated
from sayso.review.importers import read_review
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Ground, Tracked
from sayso.verdict.grounds import ground_at
from sayso.verify.project import Project, open_project


class Subject(Struct, frozen=True):
    project: Project
    tracked: Tracked
    grounds: tuple[Ground, ...]
    """The code that any ruling on it rests on."""
    external: bool = False
    other_titles: tuple[str, ...] = ()


def recorded_subject(
    git: Git, ledger: Ledger, name: str, config: str | None = None, scope: Scope | None = None
) -> Subject:
    """The finding with this key or short id, in the change where it was last verified.

    A `scope` with a head or a pull request names another change.
    """
    found = findings_named(ledger, name)
    if not found:
        raise InputError(f"no finding has the key or id {name!r}; `sayso status` lists them")
    named = None if scope in (None, Scope()) else open_project(git.root, scope, config=config)
    tracked = likeliest_meant(found, git, named.change.scope.branch if named else None)
    if tracked.finding.status in (Status.FIXED, Status.UNANCHORED):
        raise InputError(f"{tracked.finding.key} is {tracked.finding.status}, and needs no ruling")
    project = named or open_project(git.root, scope_of(tracked, git, ledger), config=config)
    return subject_of(project, tracked, MaskedChange(project.change), ledger)


def subject_of(project: Project, tracked: Tracked, view: MaskedChange, ledger: Ledger) -> Subject:
    """`tracked` as it stands in `view`, which after a fix is not the project's own snapshot."""
    beside = _titles_beside(tracked, ledger)
    tracked = relocated(tracked, view)
    project = replace(project, change=view.change)
    return Subject(project, tracked, _grounds(tracked, view), other_titles=beside)


def findings_named(ledger: Ledger, name: str) -> list[Tracked]:
    """The records of the one finding with this key or short id, the latest first."""
    found = ledger.findings_named(name.strip())
    if len(keys := sorted({tracked.finding.key for tracked in found})) > 1:
        raise InputError(f"the id {name!r} fits several findings: {', '.join(keys)}")
    return found


def likeliest_meant(found: list[Tracked], git: Git, branch: str | None = None) -> Tracked:
    """That of `branch`; else one just verified with --head or --pr; else the present branch's."""
    if found[0].head and not branch:
        return found[0]
    branch = branch or git.branch()
    return next((each for each in found if each.branch == branch), found[0])


def subject_in_file(
    git: Git, file: str, name: str | None, config: str | None = None, scope: Scope | None = None
) -> Subject:
    """Another tool's finding; `name` picks one by its id or key where the file has several."""
    findings = [f for f in read_review(file).findings if name in (None, f.id, f.key)]
    if len(findings) != 1:
        advice = "" if name else "; name one by its id"
        raise InputError(f"{file} holds {len(findings)} such findings, not one{advice}")
    project = open_project(git.root, scope, config=config)
    view = MaskedChange(project.change)
    tracked = tracking.named(_placed(findings[0], view, file), ())
    return Subject(project, tracked, _grounds(tracked, view), external=True)


def scope_of(tracked: Tracked, git: Git, ledger: Ledger) -> Scope:
    """A judge must not excuse what is staged, or another's commit, by a guard in the work tree."""
    if tracked.head:
        tree = git.query("rev-parse", "--verify", "-q", f"{tracked.head}^{{tree}}")
        if tree is None:
            raise InputError(f"git has dropped the commit {tracked.head[:8]}; verify it again")
        # After a rebase, the base on which it was raised is no longer that of its commit.
        latest = next(iter(ledger.verifications(tree, limit=1)), tracked)
        return Scope(base=latest.base, head=tracked.head, branch=tracked.branch)
    if tracked.staged and tracked.base == (git.commit("HEAD") or git.empty_tree()):
        return Scope(staged=True)
    has_base = git.commit(tracked.base) or tracked.base == git.empty_tree()
    return Scope(base=tracked.base if has_base else None)


def _titles_beside(tracked: Tracked, ledger: Ledger) -> tuple[str, ...]:
    """What was reported as another issue stays one, however alike the words."""
    return tuple(
        other.finding.title
        for other in ledger.findings_near([], tracked.base)
        if (other.base, other.finding.path) == (tracked.base, tracked.finding.path)
        and other.finding.title != tracked.finding.title
        and other.finding.status is not Status.FIXED
        and same_code(other.code, tracked.code)
    )


def _placed(given: Finding, view: MaskedChange, file: str) -> Tracked:
    # Only the statement itself: the file is the author's to write, notes and all.
    finding = Finding(
        path=given.path,
        line=given.line,
        severity=given.severity,
        title=view.conceal(given.title),
        detail=view.conceal(given.detail),
        quote=given.quote,
        models=given.models,
    )
    if finding.quote and (tracked := anchor(finding, view)).code:
        return tracked
    if finding.path and not (view.listing(finding.path) or view.listing(finding.path, "old")):
        raise InputError(f"{file}: the finding's file {finding.path} is not in the repository")
    return pin(replace(finding, quote=view.conceal(finding.quote)), view)


def _grounds(tracked: Tracked, view: MaskedChange) -> tuple[Ground, ...]:
    finding = tracked.finding
    listing = view.listing(finding.path or "", finding.side)
    if not finding.path or not listing:
        return ()
    span = view.locate(finding.path, finding.side, tracked.code, None, tracked.surroundings)
    if span and not tracked.code_changed:
        digest = view.secrets_digest(finding.path, finding.side, span)
        return (Ground(finding.path, tracked.code, finding.side, tracked.surroundings, digest),)
    # With no quoted code to hold on to, a ruling rests on what stands there now, or on the file.
    if finding.line and finding.line <= len(listing.lines):
        ground = ground_at(listing, finding.path, finding.line, finding.side)
        if ground.code:
            return (ground,)
    return (Ground(finding.path, "\n".join(listing.lines), finding.side),)
