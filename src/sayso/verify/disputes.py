"""Has a finding judged, or records that a person waived it."""

import shlex
import threading

from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from sayso import memory
from sayso.change.masked import MaskedChange
from sayso.config import Lens
from sayso.config.lens import DEFAULT_LENSES
from sayso.config.pasted_keys import masked_lens, named_lenses
from sayso.errors import FAILED, INCOMPLETE, PASSED, IncompleteError, InputError
from sayso.findings import Finding, Severity
from sayso.review.lineup import why_unusable
from sayso.scan.secrets import mask
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Hearing, Result, Ruling
from sayso.text import one_line, utc_timestamp
from sayso.verdict import log_lines, policy
from sayso.verdict.active_rulings import in_force
from sayso.verdict.answers import JudgeAnswer
from sayso.verdict.case import first_prompt, package, rebuttal_prompt
from sayso.verdict.evidence import check_evidence
from sayso.verdict.hearing import hear
from sayso.verdict.judges import choose_judge
from sayso.verify.authors import authors_of
from sayso.verify.rulings import excuse, rulings_about
from sayso.verify.subjects import Subject
from sayso.verify.waivers import share_waiver

MAX_REBUTTAL_CHARACTERS = 20_000

_EXIT_CODES = {Result.FIX_REQUIRED: FAILED, Result.NEED_HUMAN: INCOMPLETE}


class Verdict(Struct, frozen=True):
    finding: Finding
    ruling: Ruling | None
    """None for a Nit, which needs none."""
    recorded: bool = False
    """The ruling was made earlier, and no judge was asked now."""

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES.get(self.ruling.result, PASSED) if self.ruling else PASSED


def seek_verdict(
    subject: Subject,
    ledger: Ledger,
    *,
    author: str | None = None,
    transcript: str | None = None,
    thread: str | None = None,
    rebuttal: str | None = None,
    cancel: threading.Event | None = None,
) -> Verdict:
    finding = subject.tracked.finding
    if finding.severity is Severity.NIT:
        return Verdict(finding, None)
    if finding.severity is not Severity.P2:
        when = " once `sayso verify` has raised it" if subject.external else ""
        raise InputError(
            f"a {finding.severity} cannot be dismissed: fix it. A person who accepts it can run, "
            f"at a terminal{when}:\n  {waive_command(finding)}"
        )
    # Two calls at once would be two rolls of the dice.
    with FileLock(Ledger.location(subject.project.change.git.common_dir).with_name("verdict.lock")):
        view = MaskedChange(subject.project.change)
        earlier = _earlier_ruling(subject, view, ledger)
        _require_own_thread(thread, earlier)
        if earlier and rebuttal is None:
            return Verdict(finding, earlier, recorded=True)
        if rebuttal is None:
            previous, prompt = None, first_prompt(package(subject.tracked, view))
            authors = authors_of(view.change, author, transcript)
            judge = _judge(subject, authors)
            same_family = judge.model in authors
        else:
            previous = _open_to_rebuttal(earlier, rebuttal)
            prompt = rebuttal_prompt(view.conceal(rebuttal))
            judge, same_family = _same_judge(previous, subject), previous.same_family
        answer, hearing = hear(
            judge,
            prompt,
            view.change,
            ledger,
            same_family=same_family,
            timeout=subject.project.settings.verify.timeout,
            earlier=previous,
            cancel=cancel,
        )
        answer = replace(answer, reasoning=view.conceal(answer.reasoning))
        hearing = replace(hearing, reply=view.conceal(hearing.reply))
        ruling = _rule(subject, view, ledger, answer, hearing, rebuttal=previous is not None)
    _note_in_memory(subject, view, ledger, ruling)
    return Verdict(finding, ruling)


def waive(
    subject: Subject, ledger: Ledger, reason: str, person: str, *, share: bool = False
) -> Ruling:
    """Record a person's decision. The caller has made sure that it is a person's."""
    if not reason.strip(" \t\r\n."):  # the dots of a command that was pasted from a report
        raise InputError("a waiver needs a reason")
    view = MaskedChange(subject.project.change)
    ruling = replace(_blank(subject, Result.WAIVED, one_line(mask(reason), 2_000)), person=person)
    ruling = replace(ruling, audit=log_lines.waiver_line(ruling))
    with ledger.transaction():  # one that cannot be shared is not made
        _store(subject, view, ledger, ruling)
        if share:
            share_waiver(ruling, view)
    _note_in_memory(subject, view, ledger, ruling)
    return ruling


def waive_command(finding: Finding) -> str:
    return f'sayso waive {shlex.quote(finding.key)} --reason "..."'


def _earlier_ruling(subject: Subject, view: MaskedChange, ledger: Ledger) -> Ruling | None:
    rulings = rulings_about([subject.tracked], view, ledger)
    return in_force(subject.tracked, (r for r in rulings if r.external == subject.external), view)


def _require_own_thread(thread: str | None, earlier: Ruling | None) -> None:
    recorded = earlier.hearing.thread if earlier and earlier.hearing else None
    if thread is not None and thread != recorded:
        on_record = f"its thread is {recorded}" if recorded else "it has none yet"
        raise InputError(f"{thread!r} is not the thread recorded for this finding; {on_record}")


def _open_to_rebuttal(earlier: Ruling | None, rebuttal: str) -> Hearing:
    if not rebuttal.strip() or len(rebuttal) > MAX_REBUTTAL_CHARACTERS:
        raise InputError(
            f"a rebuttal cites tests, specs or code, in 1 to {MAX_REBUTTAL_CHARACTERS:,} characters"
        )
    if earlier is None or earlier.hearing is None:
        raise InputError("this code has no verdict to rebut; ask for one without --rebuttal")
    if earlier.rebuttal:
        raise InputError(
            "this finding has had its one rebuttal: fix it, or leave the decision to a person"
        )
    if earlier.result is Result.DISMISS_VERIFIED:
        raise InputError("this finding is dismissed already, so there is nothing to rebut")
    return earlier.hearing


def _judge(subject: Subject, authors: tuple[str, ...]) -> Lens:
    settings = subject.project.settings
    named = settings.verdict.judge
    candidates = [named] if named else [*(settings.verify.lenses or ()), *DEFAULT_LENSES]
    return choose_judge(_usable(candidates, subject), authors, subject.tracked.finding.models)


def _same_judge(hearing: Hearing, subject: Subject) -> Lens:
    """The ledger holds it without its keys, so the settings must supply those again."""
    named = named_lenses(subject.project.settings)
    judge = next((lens for lens in named if masked_lens(lens) == hearing.judge), hearing.judge)
    return _usable([judge], subject)[0]


def _usable(candidates: list[Lens], subject: Subject) -> list[Lens]:
    project = subject.project
    reasons = [why_unusable(lens, project.change, accepted=project.accepted) for lens in candidates]
    at_hand = [lens for lens, reason in zip(candidates, reasons, strict=True) if not reason]
    if not at_hand:
        raise IncompleteError(
            f"there is no judge ({'; '.join(dict.fromkeys(filter(None, reasons)))}); "
            "install one, or set `judge` under [verdict] in the settings"
        )
    return at_hand


def _blank(subject: Subject, result: Result, reason: str) -> Ruling:
    return Ruling(
        result=result,
        finding=subject.tracked.finding,
        code=subject.tracked.code,
        surroundings=subject.tracked.surroundings,
        code_changed=subject.tracked.code_changed,
        grounds=subject.grounds,
        timestamp=utc_timestamp(),
        reason=reason,
        external=subject.external,
        other_titles=subject.other_titles,
    )


def _rule(
    subject: Subject,
    view: MaskedChange,
    ledger: Ledger,
    answer: JudgeAnswer,
    hearing: Hearing,
    *,
    rebuttal: bool,
) -> Ruling:
    evidence = check_evidence(answer.cited, view)
    with ledger.transaction():
        streak = policy.streak_of(ledger.recent_results())
        decision = policy.decide(answer.said, answer.confidence, len(evidence.references), streak)
        ruling = replace(
            _blank(subject, decision.result, answer.reasoning),
            grounds=(*subject.grounds, *evidence.grounds),
            confidence=answer.confidence,
            evidence=evidence.references,
            rejected_evidence=evidence.rejected,
            said=answer.said,
            policy=decision.why,
            warning=decision.warning,
            rebuttal=rebuttal,
            hearing=hearing,
        )
        ruling = replace(ruling, audit=log_lines.verdict_line(ruling))
        _store(subject, view, ledger, ruling)
    return ruling


def _store(subject: Subject, view: MaskedChange, ledger: Ledger, ruling: Ruling) -> None:
    ledger.record_ruling(ruling, *log_lines.warnings(ruling))
    if not subject.external:
        ledger.save_findings(excuse([subject.tracked], view, ledger))


def _note_in_memory(subject: Subject, view: MaskedChange, ledger: Ledger, ruling: Ruling) -> None:
    if not subject.external and ruling.result not in _EXIT_CODES:
        finding = excuse([subject.tracked], view, ledger)[0].finding
        memory.note_dismissal(view.change.git, finding, subject.project.settings, ledger)
