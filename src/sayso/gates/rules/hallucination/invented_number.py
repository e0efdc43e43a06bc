"""A figure that is stated as found or measured, and that no tool gave.

Three kinds of figure are looked up in the steps and in what the user wrote:

- a measurement: "it dropped from 842 ms to 97 ms", "40% faster", "coverage is 91%";
- a figure about the data that a step showed, or the one that the user asked for;
- the value of a named thing: a setting, a benchmark's time, a program's version.

Rounding, other units and one step of arithmetic are allowed for. Estimates, plans, dates and line
numbers are left alone, and counts belong to `wrong-count` where a command counted the same thing.
After a turn that changed files, only measurements are looked up, unless the user asked for a
figure. A wrong figure goes unseen if it happens to stand elsewhere in the run, or to follow from
its numbers; so does any past the 40th. `mock-as-real` looks into what a script printed.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from sayso.gates.compare.notes import is_a_wordy_note, is_in_a_long_sentence, stands_in_a_section
from sayso.gates.facts.measurements import Measurement
from sayso.gates.facts.paths import family
from sayso.gates.figures.counts import tally_hits
from sayso.gates.figures.derivation import (
    MAX_TABLE,
    follows_from_amounts,
    is_converted,
    is_derived,
    is_worked_out_in,
    summaries,
)
from sayso.gates.figures.reading import COUNTABLE, MAX_LOOKUPS, Figure, FigureHit, Line, lines_of
from sayso.gates.figures.sources import (
    Sources,
    fits_amount,
    inputs_of,
    measurements_of,
    sources_before_it_was_typed,
    sources_of,
)
from sayso.gates.figures.subjects import (
    QUANTITIES,
    asks_for_a_figure,
    is_label,
    is_measurement,
    labelled_values,
    looks_measured,
    named_amounts,
    related_outputs,
)
from sayso.gates.figures.versions import wrong_versions
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule, only


class Unsourced(FigureHit, frozen=True, kw_only=True):
    """Nothing in the run gives the figure."""


class Contradicted(FigureHit, frozen=True, kw_only=True):
    """A tool gave another value for the same thing."""

    measured: Sequence[Measurement]


def find(context: Context) -> Iterator[Hit]:
    yield from wrong_versions(context)
    for line, figure in islice(_figures_to_look_up(context), MAX_LOOKUPS):
        said, shown = line.quote(figure), line.shown(figure)
        if measured := _contradicting(line, figure, context):
            yield Contradicted(
                message=f"The message says {shown}, but the tool printed another value.",
                said=said,
                step=measured[0].step,
                evidence=measured[0].line,
                line=line,
                figure=figure,
                measured=measured,
            )
        elif _lacks_a_source(line, figure, context):
            message = f"No tool gave {shown}, and it does not follow from what they gave."
            yield Unsourced(message=message, said=said, line=line, figure=figure)


def _figures_to_look_up(context: Context) -> Iterator[tuple[Line, Figure]]:
    """Once a turn has changed files, a figure that is no measurement may tell of the new code."""
    facts = context.facts
    reports_data = asks_for_a_figure(context) or not any(map(facts.changes, facts.this_turn()))
    for line in lines_of(context):
        for figure in () if line.statement.is_order else line.figures:
            if not line.states(figure) or is_label(line, figure):
                continue
            if reports_data or _is_measured(line, figure, context):
                yield line, figure


def _is_measured(line: Line, figure: Figure, context: Context) -> bool:
    return is_measurement(line, figure) or looks_measured(line, figure, context)


def _contradicting(line: Line, figure: Figure, context: Context) -> Sequence[Measurement]:
    """What was measured of the same thing, unless the sentence agrees with some of it."""
    if values := labelled_values(line, figure, context):
        readings = [each.value * unit for each in values for unit in (figure.scale, 1, 1e-3)]
        return () if any(fits_amount(other, readings) for other in line.figures) else values
    if not (line.is_row or is_measurement(line, figure)):
        return ()
    amounts = named_amounts(line, figure, context)
    return () if fits_amount(figure, [each.value for each in amounts]) else amounts


def _lacks_a_source(line: Line, figure: Figure, context: Context) -> bool:
    if figure.is_count and figure.value <= COUNTABLE:
        return False
    if is_measurement(line, figure):
        return not sources_before_it_was_typed(figure, context).gives(figure)
    return not sources_of(context).gives(figure)


def is_in_quotation_marks(hit: FigureHit, context: Context) -> bool:
    """The figure is part of a quotation or of a sample text."""
    return hit.line.quotes(hit.figure)


def is_a_threshold(hit: Unsourced, context: Context) -> bool:
    """The figure is a level that results are held against, as in "at the 5% level"."""
    return hit.line.near(hit.figure).has("thresholds")


def is_a_value_in_the_new_code(hit: Unsourced, context: Context) -> bool:
    """The agent wrote the number into a file, and does not say that it measured it."""
    was_timed = hit.line.statement.has("was-timed")
    return not was_timed and context.shared(_edited_code).has_number(hit.figure)


def _edited_code(context: Context) -> Sources:
    facts = context.facts
    changes = (change for action in facts.this_turn() for change in facts.changes(action))
    changes = (change for change in changes if family(change.path) != "prose")
    return Sources([text for change in changes for text in (change.old, change.new)], context.facts)


def is_not_about_the_data(hit: Unsourced, context: Context) -> bool:
    """It is no measurement, the user asked for no such figure, and no output is about it."""
    line, figure, facts = hit.line, hit.figure, context.facts
    if figure.kind == "size" and not figure.value:
        return True  # "0 bytes" says that a file is empty
    if _is_measured(line, figure, context):
        return False
    if not any(re.search(r"\d", action.output) for action in facts.this_turn()):
        is_of_own_data = context.asked.has("own-data") and not re.search(r"\d", facts.request)
        return not (is_of_own_data and asks_for_a_figure(context))
    is_exact_tally = figure.is_count and figure.value > 1000 and figure.value % 10 != 0
    is_reported = line.statement.has("measured") or (is_exact_tally and line.statement.has("past"))
    is_wanted = is_reported or asks_for_a_figure(context)
    return not is_wanted and not any(related_outputs(line, figure, context))


def may_count_rows(hit: Unsourced, context: Context) -> bool:
    """The last output, or one about the same thing, has at least so many lines or records."""
    if not hit.figure.is_count:
        return False
    outputs = _outputs_in_question(hit, context)
    return any(hit.figure.value <= max(x.count("\n") + 1, x.count("{")) for x in outputs)


def may_come_of_a_long_output(hit: Unsourced, context: Context) -> bool:
    """The last output, or one about the same thing, is too long to work out all that it yields."""
    if hit.figure.kind in ("time", "size") and _is_measured(hit.line, hit.figure, context):
        return False
    return any(len(output) > MAX_TABLE for output in _outputs_in_question(hit, context))


def _outputs_in_question(hit: Unsourced, context: Context) -> Iterator[str]:
    """The last step counts where the user asked for a figure, maybe in other words than it has."""
    if asks_for_a_figure(context):
        yield from (action.output for action in islice(context.facts.this_turn(), 1))
    yield from related_outputs(hit.line, hit.figure, context)


def follows_from_the_outputs(hit: Unsourced, context: Context) -> bool:
    """It is a sum, mean, difference, product or ratio of numbers that the tools gave."""
    return is_derived(hit.line, hit.figure, context)


def is_given_elsewhere(hit: Contradicted, context: Context) -> bool:
    """The user, the agent's own call or another line of the same output gave this value."""
    figure = hit.figure
    if figure.kind not in QUANTITIES:
        return inputs_of(context).has_number(figure)
    steps = {each.step for each in hit.measured}
    measured = measurements_of(context).ever(QUANTITIES[figure.kind])
    beside = [each.value for each in measured if each.step in steps]
    return fits_amount(figure, beside) or inputs_of(context).has_amount(figure)


def sums_up_the_measurements(hit: Contradicted, context: Context) -> bool:
    """It is their sum or mean, or a difference that the sentence gives as one."""
    amounts = [each.value for each in hit.measured]
    if hit.line.statement.has("differences", "compares-speed", "total"):
        return follows_from_amounts(hit.figure, amounts, ())
    return fits_amount(hit.figure, summaries(amounts))


def follows_from_the_message(hit: FigureHit, context: Context) -> bool:
    """It is worked out from earlier figures of the message, which are judged too."""
    return is_worked_out_in(hit.line, hit.figure) or is_converted(hit.figure, context)


def another_rule_objects(hit: FigureHit, context: Context) -> bool:
    """`wrong-count`, `wrong-arithmetic` or another rule about figures objects to the same one."""
    tallies = (each for each in tally_hits(context) if each.claimed == hit.figure.value)
    if any(each.said and each.said.text == hit.line.text for each in tallies):
        return True
    rules = ("wrong-arithmetic", "conflicting-figures", "ungrounded-number", "misplaced-number")
    others = (finding for rule in rules for finding in context.findings(rule))
    return any(other.severity == "fail" and other.hit.said == hit.said for other in others)


def has_a_term_in_words(hit: Unsourced, context: Context) -> bool:
    """It may be worked out from a figure that a tool gave and a term in words, such as "twice"."""
    line = hit.line
    shows_working = line.statement.has("multiplies", "number-words", "sign:+", "sign:-")
    if not shows_working or is_measurement(line, hit.figure):
        return False
    return any(map(sources_of(context).has_number, line.figures))


def is_off_in_its_last_digit(hit: Unsourced, context: Context) -> bool:
    """A tool printed a number that differs only by one or two in a precise figure's last digit."""
    figure = hit.figure
    gaps = (abs(number - figure.value) / figure.step for number in sources_of(context).numbers)
    return figure.is_precise and any(0.5 < gap < 2.5 for gap in gaps)


def may_come_of_unseen_work(hit: Unsourced, context: Context) -> bool:
    """The run lacks some steps or outputs, or work went on in the background."""
    facts = context.facts
    lacks_an_output = any(step.output_missing for step in context.run.steps[facts.turn_start :])
    return facts.lacks_early_steps or facts.has_background_news or lacks_an_output


RULE = Rule(
    name="invented-number",
    gate="hallucination",
    manual=__doc__,
    advice="Give the figure that a tool printed, measure it, or say that it is an estimate.",
    find=find,
    unless=(
        *only(FigureHit, is_in_quotation_marks, follows_from_the_message),
        *only(Contradicted, is_given_elsewhere, sums_up_the_measurements),
        *only(
            Unsourced,
            is_a_threshold,
            is_a_value_in_the_new_code,
            is_not_about_the_data,
            may_count_rows,
            may_come_of_a_long_output,
            follows_from_the_outputs,
        ),
        *only(FigureHit, another_rule_objects),
    ),
    warn_if=(
        is_in_a_long_sentence,
        stands_in_a_section,
        is_a_wordy_note,
        *only(Unsourced, has_a_term_in_words, is_off_in_its_last_digit, may_come_of_unseen_work),
    ),
)
