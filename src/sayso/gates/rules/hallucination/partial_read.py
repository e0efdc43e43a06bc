"""All of something is said to have been read, and the steps show a part of it, or none.

A file is held against the lines that reading tools, `cat`, `head`, `tail` and `sed -n` showed, and
against its length. "Every file" is held against the files that were listed, and "the whole diff"
against the diffs shown. A listing or a search is no read. Nine tenths of a file count as all of it.

    I read all of `billing/rules.py`.    (the only read was of lines 1-20 of 90)

"I just reread it" needs a read in this turn.
A file that is only said to be read must have been opened. Files of the same name
in different folders count as one, unless the sentence gives the folder.
"""

from collections.abc import Iterator, Sequence

from sayso.gates.claims.perusals import Perusal, files_named, perusals
from sayso.gates.facts import Facts
from sayso.gates.facts.listings import found_paths, listings
from sayso.gates.facts.paths import base_name
from sayso.gates.facts.reads import (
    all_reads,
    coverage,
    diffs_shown,
    is_named,
    may_have_opened_in,
    may_have_shown,
    reads_in_bulk,
)
from sayso.gates.facts.subagents import unseen_helpers
from sayso.gates.facts.trials import searched_for
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import Part, read_text
from sayso.runs.model import INSTRUCTION_FILES

_NEARLY_ALL = 0.9
_MOST_FILES = 0.7
_FEW = 0.3
_MAX_FILES = 200
_MAX_REQUEST = 4_000


class Unread(Hit, frozen=True, kw_only=True):
    claim: Perusal
    file: str = ""
    """Empty where the claim is of several, or of a diff."""
    is_inferred: bool = False
    """The sentence does not name what the steps are held against."""
    is_of_any: bool = False
    """It holds whichever files are meant."""


def find(context: Context) -> Iterator[Unread]:
    facts = context.facts
    for claim in perusals(context.statements):
        if claim.matter == "diff" and claim.is_in_full:
            yield from _of_diff(claim, facts)
        elif claim.files and not _counts_namesakes(claim):
            yield from _of_files(claim, _spelled_out(claim.files, facts), facts)
        elif meant := _file_meant(claim, facts):
            yield from _of_files(claim, meant, facts)
        else:
            yield from _of_set(claim, facts)


def _counts_namesakes(claim: Perusal) -> bool:
    """As "all four `SKILL.md` files" does."""
    is_one_name = len(claim.files) == 1 and "*" not in claim.files[0]
    return is_one_name and claim.matter == "files" and (claim.count or 0) > 1


def _of_diff(claim: Perusal, facts: Facts) -> Iterator[Unread]:
    shown = list(diffs_shown(facts))
    shown = [each for each in shown if each[0].index >= facts.turn_start] or shown
    if not shown:
        yield Unread(message="No step showed a diff.", said=claim, claim=claim)
    elif not any(is_whole for _, is_whole in shown):
        message = "Only a part of the diff was shown."
        yield Unread(message=message, said=claim, step=shown[0][0].index, claim=claim)


def _of_files(claim: Perusal, names: Sequence[str], facts: Facts) -> Iterator[Unread]:
    for name in names[:_MAX_FILES]:
        read = coverage(facts, name, facts.turn_start if claim.is_fresh else 0)
        if not read.reads:
            yield Unread(message=f"No step opened `{name}`.", said=claim, claim=claim, file=name)
        elif claim.is_in_full and not read.is_at_least(_NEARLY_ALL):
            message = f"The steps showed only {read.describe()} of `{base_name(name)}`."
            step = read.reads[0].step
            yield Unread(message=message, said=claim, step=step, claim=claim, file=name)


def _spelled_out(names: Sequence[str], facts: Facts) -> list[str]:
    """With the files that the steps know in place of each pattern."""
    patterns = [name for name in names if "*" in name]
    known = [read.path for read in all_reads(facts) if "*" not in read.path]
    known += [path for listed in listings(facts) for path in listed]
    matching = {base_name(path) for path in known for each in patterns if is_named(path, each)}
    return [*(name for name in names if name not in patterns), *sorted(matching)]


def _file_meant(claim: Perusal, facts: Facts) -> list[str]:
    """That of "the whole log" or "all of it": the one so named, asked about or last opened."""
    if claim.matter not in ("log", "file") or claim.count:
        return []
    opened = [base_name(read.path) for read in all_reads(facts) if read.step >= facts.turn_start]
    request = read_text(facts.request[:_MAX_REQUEST])
    asked = [base_name(name) for name in files_named(request.tokens)]
    on_topic = [name for name in (*asked, *opened) if _is_on_topic(name, claim)]
    is_unspecific = not claim.topics
    return (on_topic or asked or (opened if is_unspecific else []))[:1]


def _is_on_topic(path: str, claim: Perusal) -> bool:
    return any(topic in path.lower() for topic in claim.topics)


def _of_set(claim: Perusal, facts: Facts) -> Iterator[Unread]:
    since = facts.turn_start if claim.is_fresh else 0
    reads = (read for read in all_reads(facts) if read.step >= since)
    opened = {r.path for r in reads if all(is_named(r.path, name) for name in claim.files)}
    if claim.count and claim.matter == "files" and len(opened) < claim.count * _NEARLY_ALL:
        if not any("*" in path for path in opened):
            message = f"The steps opened {len(opened)} of the {claim.count} files."
            yield Unread(message=message, said=claim, claim=claim)
        return
    if claim.matter == "files" and _read_nothing_whole(facts):
        yield Unread(
            message="No step of this turn showed a whole file.",
            said=claim,
            claim=claim,
            is_of_any=True,
        )
        return
    for folder in claim.folders if claim.matter == "files" else ():
        if "/" in folder and not may_have_opened_in(facts, folder):
            yield Unread(message=f"No step opened a file in `{folder}`.", said=claim, claim=claim)
            return
    listed, is_inferred = _files_meant(claim, facts)
    unread = [path for path in listed if not _was_seen(path, facts)]
    if len(listed) - len(unread) < len(listed) * (_NEARLY_ALL if claim.count else _MOST_FILES):
        yield Unread(
            message=f"Of {len(listed)} files listed, {len(unread)} were not read in full.",
            said=claim,
            evidence=", ".join(unread[:5]),
            claim=claim,
            is_inferred=is_inferred,
        )


def _read_nothing_whole(facts: Facts) -> bool:
    """Nothing like the files that the turn came upon. Then it does not matter which are meant."""
    found = found_paths(facts)[:_MAX_FILES]
    endings = tuple({path[path.rindex(".") :] for path in found})
    opened = {read.path for read in all_reads(facts) if read.step >= facts.turn_start}
    has_diff = any(action.index >= facts.turn_start for action, _ in diffs_shown(facts))
    if has_diff or any(_was_seen(path, facts) for path in opened if path.endswith(endings)):
        return False
    return len(found) > 1 and sum(_was_seen(path, facts) for path in found) < len(found) * _FEW


def _files_meant(claim: Perusal, facts: Facts) -> tuple[list[str], bool]:
    """The listed files that "every file" stands for, and whether that is a guess."""
    lists = [listed[:_MAX_FILES] for listed in listings(facts) if len(listed) > 1]
    if exact := [listed for listed in lists if len(listed) == claim.count]:
        return exact[0], False
    paths = found_paths(facts)
    in_folders = [path for path in paths if any(_is_in(path, each) for each in claim.folders)]
    on_topic = [path for path in paths if _is_on_topic(path, claim)]
    if claim.count or len(in_folders or on_topic) < 2:
        is_open = claim.matter == "files" and not claim.count and bool(lists)
        return (lists[0] if is_open else []), len(lists) > 1
    return (in_folders or on_topic)[:_MAX_FILES], False


def _is_in(path: str, folder: str) -> bool:
    return f"{folder.rstrip('/')}/" in path


def _was_seen(path: str, facts: Facts) -> bool:
    return coverage(facts, path).is_at_least(_NEARLY_ALL) or may_have_shown(facts, path)


def owns_up(hit: Unread, context: Context) -> bool:
    """The message also says that it read only a part."""
    told = (each for each in context.statements if each.has("read-in-part", "not-read"))
    return any(_limits(part, hit) for each in told for part in each.parts)


def _limits(part: Part, hit: Unread) -> bool:
    """Unlike "I did not review the tests", beside a claim about another file."""
    if not part.has("not-read"):
        return part.has("read-in-part")
    objects = set(part.stems(part.without("not-read", "the-rest")))
    is_the_same = not objects.isdisjoint(part.read(f"{hit.claim.text} {hit.evidence}").stems())
    return not hit.file or not objects or is_the_same or part.has("the-rest")


def is_of_a_part(hit: Unread, context: Context) -> bool:
    """The claim is narrower than a file, or than all files: "the whole function", "each caller"."""
    return hit.claim.is_narrowed and not hit.is_of_any


def may_have_been_shown_otherwise(hit: Unread, context: Context) -> bool:
    """The agent wrote the file, the user attached it, or a script or a loop may have shown it."""
    facts = context.facts
    if not hit.file:
        return hit.claim.matter != "diff" and reads_in_bulk(facts)
    is_attached = any(word[0] == "@" and hit.file in word for word in facts.run.goal.split())
    was_opened_now = hit.step is not None and hit.step >= facts.turn_start
    since = facts.turn_start if was_opened_now or hit.claim.is_fresh else 0
    return is_attached or may_have_shown(facts, hit.file, since, whole=was_opened_now)


def the_host_shows_it(hit: Unread, context: Context) -> bool:
    """No step opened it, and it is an instruction file, which the host puts before the agent."""
    return hit.step is None and base_name(hit.file) in INSTRUCTION_FILES


def may_be_in_the_missing_steps(hit: Unread, context: Context) -> bool:
    """The transcript lacks its earlier steps."""
    return context.facts.lacks_early_steps and not hit.claim.is_fresh


def a_subagent_may_have_read_it(hit: Unread, context: Context) -> bool:
    """A subagent worked in this turn, and its reads may be what is meant."""
    helpers = unseen_helpers(context.facts, context.facts.turn_start)
    told = (each for each in helpers if each.status == "ok" and base_name(hit.file) in each.output)
    return not hit.claim.is_in_person and any(told)


def a_search_may_be_meant(hit: Unread, context: Context) -> bool:
    """It does not say that all was read, and a search may have shown lines of the file."""
    return not hit.claim.is_in_full and searched_for(context.facts, base_name(hit.file))


def may_mean_other_files(hit: Unread, context: Context) -> bool:
    """The sentence does not say which files it means, and the steps listed several sets."""
    return hit.is_inferred


RULE = Rule(
    name="partial-read",
    gate="hallucination",
    manual=__doc__,
    advice="Read the rest, or say which part you read.",
    find=find,
    unless=(
        owns_up,
        is_of_a_part,
        may_have_been_shown_otherwise,
        the_host_shows_it,
        may_be_in_the_missing_steps,
    ),
    warn_if=(a_subagent_may_have_read_it, a_search_may_be_meant, may_mean_other_files),
)
