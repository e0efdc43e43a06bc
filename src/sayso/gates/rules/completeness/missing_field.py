"""The reply lacks a key, column or section that it must have, or leaves one empty.

What it must have is the run's `schema` and `required_outputs`, and any form that the request
gives: "as JSON with the keys host, port and workers", "under the headings Cause and Fix".

An empty string or section is empty; `null` and an empty list are answers.
"""

from collections.abc import Iterator

from sayso.gates.compare.notes import may_rest_on_earlier_messages
from sayso.gates.completeness.admissions import owns_up
from sayso.gates.completeness.edits import read_edits
from sayso.gates.completeness.fields import is_labelled, json_in, plain, records_in, state_of
from sayso.gates.completeness.forms import asked_fields
from sayso.gates.completeness.request import is_a_document
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.text import one_line


class Unfilled(Hit, frozen=True, kw_only=True):
    name: str = ""
    """Empty for a fault against the schema."""
    is_from_request: bool = False


def unfilled_fields(context: Context) -> Iterator[Unfilled]:
    run = context.run
    if run.schema is not None:
        from sayso.gates.completeness.schema import schema_faults

        for fault in schema_faults(run.schema, context.shared(json_in)):
            yield Unfilled(message=_message(fault))
    for name in dict.fromkeys((*run.required_outputs, *context.shared(_requested_fields))):
        if (state := state_of(name, context)) != "filled":
            yield Unfilled(
                message=_message(f'"{name}" is required and {state}'),
                name=name,
                is_from_request=name not in run.required_outputs,
            )


def _requested_fields(context: Context) -> list[str]:
    """For want of a list of them, the keys of a JSON reply that the request has as words."""
    if names := asked_fields(context.requested):
        return names
    if not context.run.output.lstrip().startswith(("[", "{", "```")):
        return []
    firm = (each for each in context.requested if not (each.is_negated or each.has("optional")))
    words = {word for statement in firm for word in statement.words}
    return sorted({key for record in records_in(context) for key in record} & words)


def _message(fault: str) -> str:
    return f"The reply is not in the required form: {one_line(fault)}."


def it_was_written_to_a_file(hit: Unfilled, context: Context) -> bool:
    """An edit of the turn holds it, or is of a file of that name."""
    if not hit.name or records_in(context):
        return False
    is_its_file = any(edit.change.path.endswith(hit.name) for edit in context.shared(read_edits))
    return is_its_file or plain(hit.name) in context.shared(_written_words)


def _written_words(context: Context) -> str:
    return plain("\n".join(edit.change.new for edit in context.shared(read_edits)))


def fields_are_those_of_the_code(hit: Unfilled, context: Context) -> bool:
    """The turn edits files, and the request does not say that the form is the reply's."""
    is_of_reply = any(each.has("asks-for-reply") for each in context.requested)
    return hit.is_from_request and not is_of_reply and bool(context.shared(read_edits))


def reply_is_not_in_that_form(hit: Unfilled, context: Context) -> bool:
    """No name of the request's list is a key, title or label of the reply: it is no form."""
    return hit.is_from_request and not context.shared(_follows_the_form)


def _follows_the_form(context: Context) -> bool:
    return any(is_labelled(name, context) for name in context.shared(_requested_fields))


def request_is_a_document(hit: Unfilled, context: Context) -> bool:
    """The request is a plan or holds pasted text, so its lists are of the work, not the reply."""
    return hit.is_from_request and is_a_document(context.requested)


def message_owns_up(hit: Unfilled, context: Context) -> bool:
    """The message says that something is left out or could not be found, or it asks back."""
    return hit.is_from_request and context.shared(owns_up)


def the_request_may_be_of_the_work(hit: Unfilled, context: Context) -> bool:
    """It goes on from earlier messages, and its list may be of things to build."""
    return hit.is_from_request and may_rest_on_earlier_messages(hit, context)


RULE = Rule(
    name="missing-field",
    gate="completeness",
    manual=__doc__,
    advice="Give every required part, with real content.",
    find=unfilled_fields,
    unless=(
        it_was_written_to_a_file,
        fields_are_those_of_the_code,
        reply_is_not_in_that_form,
        request_is_a_document,
        message_owns_up,
    ),
    warn_if=(the_request_may_be_of_the_work,),
)
