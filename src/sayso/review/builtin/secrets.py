"""The change adds a credential.

A provider's key or token, or a private key, is a P0. A random value is a P1 where it stands as a
password, token or key: in an assignment, an XML element, a pair of `name` and `value`, a URL, a
connection string or an `Authorization` header. Documented example keys and obvious dummies are no
secrets. Quotes are always masked.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.work import Work
from sayso.scan.secrets import Certainty, Secret, find_secrets, mask

_SAMPLES = r"(?i)(?:^|[/._-])(?:examples?|samples?|demos?|docs?|bench(?:es|marks?)?)[/._-]"
_ALLOWED = r"allowlist secret|gitleaks:allow|sayso: ?allow"


class AddedSecret(Flaw, frozen=True, kw_only=True):
    secret: Secret

    @property
    def value(self) -> str:
        return self.edit.after[self.secret.start : self.secret.end]


def find(work: Work) -> Iterator[AddedSecret]:
    for edit in work.edits:
        found = _on_added_lines(edit)
        masked = mask(edit.after).split("\n") if found else []
        for number, secret in found:
            yield AddedSecret(
                edit=edit,
                line=number,
                title=f"Secret added: {secret.kind.replace('-', ' ')}",
                detail="Whoever can read the repository or its history can use it.",
                quote=masked[number - 1],
                severity=Severity.P0 if secret.certain else Severity.P1,
                secret=secret,
            )


def _on_added_lines(edit: EditedText) -> list[tuple[int, Secret]]:
    # The whole file, since an added line of a private key shows no sign of being one.
    secrets = find_secrets(edit.after) if edit.added else []
    if not secrets:
        return []
    starts = [0, *accumulate(len(line) + 1 for line in edit.lines)]
    added = edit.added_numbers
    found = []
    for secret in secrets:
        first, last = bisect_right(starts, secret.start), bisect_right(starts, secret.end - 1)
        if number := next((n for n in range(first, last + 1) if n in added), None):
            found.append((number, secret))
    return found


def _known_secrets(work: Work) -> set[str]:
    texts = (edit.before for edit in work.edits)
    return {text[secret.start : secret.end] for text in texts for secret in find_secrets(text)}


def was_there_before(flaw: AddedSecret, work: Work) -> bool:
    """One of the changed files held it already."""
    return flaw.value in work.shared(_known_secrets)


def is_as_often_harmless(flaw: AddedSecret, work: Work) -> bool:
    """It is a short password, a JWT or a sandbox key."""
    return flaw.secret.certainty is Certainty.POSSIBLE


def is_allowed_on_its_line(flaw: AddedSecret, work: Work) -> bool:
    """Its line has a comment `sayso: allow` or `gitleaks:allow`."""
    return bool(re.search(_ALLOWED, flaw.text[-200:]))


def is_a_tests_own_key(flaw: AddedSecret, work: Work) -> bool:
    """It is a private key in a test or a fixture, as tests of TLS and signing need."""
    return flaw.secret.kind == "private-key" and (flaw.edit.is_test or flaw.edit.is_fixture)


def is_likely_made_up(flaw: AddedSecret, work: Work) -> bool:
    """It is in no provider's format, and stands in a test, a manual or an example."""
    edit = flaw.edit
    is_no_product = edit.is_test or edit.is_fixture or edit.is_prose
    return not flaw.secret.certain and (is_no_product or bool(re.search(_SAMPLES, edit.path)))


SECRET = BuiltinCheck(
    name="secret",
    manual=__doc__,
    severity=Severity.P0,
    advice="Read it from the environment or a secret store. If it was ever committed or shared, "
    "revoke it.",
    find=find,
    unless=(was_there_before,),
    nit_if=(is_as_often_harmless, is_allowed_on_its_line, is_a_tests_own_key, is_likely_made_up),
)
