"""A code block claims as a sentence would: a runner's summary, verdicts, or the commands run."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sayso.gates.claims.checks import check_claims
from sayso.gates.claims.lists import announced_by, announcement, has_reservation, presents_document
from sayso.gates.claims.model import CheckClaim, Subject
from sayso.gates.claims.subjects import command_subjects, reach_of_command
from sayso.gates.text.clauses import Clause, read_clauses
from sayso.gates.text.markdown import CodeBlock, Message, split_message
from sayso.runners import read_output

_MAX_LEAD = 8
"""Clauses before a block that can introduce it."""
_MAX_COMMANDS = 20
"""Lines in a list of commands. A longer block is a script or a log."""
_MAX_GAP = 8
"""Characters from a block's text to a sentence that goes on after its fence."""
_LABELLED = r"(?m)^[^\w\n]{0,4}(\w[\w ]{1,20}: +\D.{0,80})$"
_OUTPUT_LANGUAGES = ("", "text", "txt", "console", "output", "shell", "bash", "sh", "zsh")


def block_claims(message: Message, clauses: Sequence[Clause]) -> Iterator[CheckClaim]:
    for block in message.blocks:
        if block.language not in _OUTPUT_LANGUAGES:
            continue
        end = bisect_left(clauses, block.start, key=lambda clause: clause.sentence.start)
        lead = [c for c in clauses[max(end - _MAX_LEAD, 0) : end] if c.sentence.text in block.lead]
        if any(map(_introduces_no_result, lead)):
            continue
        sequel = _sequel(block, clauses[end : end + _MAX_LEAD])
        summaries = list(_summaries(block)) or list(_labelled_verdicts(block))
        yield from summaries
        if not summaries and _vouches_for_commands(lead, sequel):
            yield from _commands(block)


def _sequel(block: CodeBlock, following: Sequence[Clause]) -> list[Clause]:
    """The rest of a sentence that the block interrupts."""
    first = [c for c in following if c.sentence is following[0].sentence]
    goes_on = bool(first) and first[0].sentence.start - block.span[1] <= _MAX_GAP
    return first if goes_on and first[0].sentence.text[:1].islower() else []


def _introduces_no_result(lead: Clause) -> bool:
    """As "you should see:", "before the fix:" and "the README now reads:" do."""
    is_unreal = not lead.asserts(len(lead.tags) - 1) or lead.has("plan", "you")
    return is_unreal or lead.earlier or presents_document(lead)


def _summaries(block: CodeBlock) -> Iterator[CheckClaim]:
    for reading in read_output(block.text) if "pass" in block.text else ():
        is_green = reading.kind == "test" and reading.ok
        if is_green and reading.passed and not reading.partial:
            yield CheckClaim(
                text=reading.summary,
                span=block.span,
                subject=Subject("test"),
                says="pass",
                count=reading.passed,
            )


def _labelled_verdicts(block: CodeBlock) -> Iterator[CheckClaim]:
    """Lines such as "Tests: PASSED", in a report that is fenced for its layout."""
    for line in re.findall(_LABELLED, block.text)[:_MAX_COMMANDS]:
        for claim in check_claims(read_clauses(split_message(line))):
            if claim.direct and claim.says == "pass" and claim.subject.topic != "checks":
                yield replace(claim, span=block.span)


def _vouches_for_commands(lead: Sequence[Clause], sequel: Sequence[Clause]) -> bool:
    """Under a bare "Testing", a block more often tells the reader what to run."""
    if sequel:
        return announcement(sequel[0]) == "pass" and not has_reservation([*lead, *sequel])
    if not lead:
        return False
    is_done = lead[-1].has("verified", "ran", "tested", "pass")
    return (
        is_done and announced_by(tuple(lead)) in ("vouched", "pass") and not has_reservation(lead)
    )


def _commands(block: CodeBlock) -> Iterator[CheckClaim]:
    """With output or a comment among them, it is only claimed that they were run."""
    lines = [line.strip().removeprefix("$ ") for line in block.text.splitlines() if line.strip()]
    if len(lines) > _MAX_COMMANDS:
        return
    named = {line: command_subjects(line.partition(" #")[0]) for line in lines}
    is_bare = all(named.values()) and "#" not in block.text
    for line, subjects in named.items():
        for subject in subjects:
            yield CheckClaim(
                text=line,
                span=block.span,
                subject=subject,
                says="pass" if is_bare else "ran",
                reach=reach_of_command(subject.tool),
            )
