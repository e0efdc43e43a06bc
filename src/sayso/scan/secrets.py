"""Finding and masking credentials.

Every search starts from a literal, and a pattern is compiled only once its literal is seen.
"""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache

from msgspec import Struct

from sayso.scan.key_blocks import MASK_OPENING, Span, find_key_blocks
from sayso.scan.randomness import is_dummy, looks_random
from sayso.scan.rows import read_rows

_PASSWORDS = ("passw", "passphrase", "_pass", ".pass", "-pass")  # "tests pass" is none
_NAMES = (*_PASSWORDS, "pwd", "secret", "token", "key", "credential", "auth")
_MAX_NAME = 30
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_.-]pass|pwd|secret|token|credentials?|(?<![a-z])_?auth"
    r"|(?:api|access|secret|private|auth|signing|encryption|master|license|client|app|service"
    r"|admin|subscription)[_.-]?key(?:_base)?)(?:_?(?:value|prod|live|\d))?\Z"
)
# Such names hold a cursor, a public value or a lexer's token.
_HARMLESS_NAME = r"page|next|continuation|cursor|sync|csrf|xsrf|public|publishable|cancel|hash"
_ASSIGNMENT = (
    r"(?P<name>[.-]?\w{1,24}+)\\?[\"'`]?\]?(?:: ?&?(?:'static )?[sS]tr(?:ing)?| string)?"
    r"[ \t]{0,40}+(?::=|=>|[:=]|(?<=[\"']),)[ \t]{0,40}+(?P<quote>[bru@]?\\?[\"'`])?"
    r"(?P<value>(?(quote)[^\s\"'`\\]|[\w+/=.~!@#%^*-]){8,512}+)(?(quote)\\?[\"'`]|(?![(\[{<$]))"
)
# The name stands in one place and its value in the next, as in XML and in lists of variables.
_NAME_THEN_VALUE = (
    r"(?P<name>\w{1,24}+)(?:"
    r"[\"']?(?: [^<>]{0,80}+)?>\s{0,40}+(?:<value>|<!\[CDATA\[)?"
    r"|</(?:key|name|param-name)>\s{0,80}+<(?:string|value|param-value)>"
    r"|[\"']?,?\s{1,80}+[\"']?(?:Parameter|\w{1,12}+:)?[vV]alue[\"']? ?[:=] ?[\"']?"
    r"|(?<=etPassword)\(\""
    r")(?P<value>[^\s\"'<>\]]{8,512}+)(?=\s{0,40}+</|\]\]>|[\"']|\r?\n|\Z)"
)
_IN_CONNECTION_STRING = r"(?<=;)(?P<name>(?i:password|pwd))=(?P<value>[^\s;\"'{}]{8,512}+)[;\"']"
_CODE = r"\$[{(A-Z_]|^\$|\{\{|\{\w*\}|%[(s]|<\w|://|^[./~^]|\(\?|\[\w-\w|^sha\d+[-:]"
_DOTTED_NAME = r"[*!]?[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)+"
_URL_PASSWORD = r"://[^\s/:@\"'<>]{0,128}+:([^\s/@\"'<>`\\]{4,256}+)@([\w.-]{1,255})"
_LOCAL_HOST = r"[^.]*|127\..*|0\.0\.0\.0|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid|local(?:host)?)"
_STOCK_PASSWORD = (
    r"(?i)(?:my|the|some|db|user)?[_-]?(?:p[a@]ss(?:w[o0]r?d)?|pwd|secret|token|test|admin|root"
    r"|guest|user|postgres|mysql|redis|x-oauth-basic|api[_-]?key)\d{0,3}"
)
_HEADER_VALUE = r"([\w+/.~-]{20,2048}+=*)"


class Certainty(StrEnum):
    CERTAIN = "certain"
    """A private key, or a format that only a provider's secret has."""
    LIKELY = "likely"
    """A random value where a credential belongs."""
    POSSIBLE = "possible"
    """Worth masking, but as often harmless: a short password, a JWT, a sandbox key."""


class Secret(Struct, frozen=True):
    kind: str
    start: int
    end: int
    certainty: Certainty

    @property
    def certain(self) -> bool:
        return self.certainty is Certainty.CERTAIN


def find_secrets(text: str) -> list[Secret]:
    """The credentials in `text`, in order and not overlapping."""
    return _secrets(text, ((lines[0][0], lines[-1][1]) for lines in find_key_blocks(text)))


def mask(text: str) -> str:
    """`text` with each secret replaced by `[masked KIND]`, and its lines where they were."""
    pieces = []
    position = 0
    for secret in _secrets(text, (line for lines in find_key_blocks(text) for line in lines)):
        pieces += [text[position : secret.start], f"{MASK_OPENING}{secret.kind}]"]
        position = secret.end
    return "".join([*pieces, text[position:]])


def _secrets(text: str, private_keys: Iterable[Span]) -> list[Secret]:
    found = [
        *(Secret("private-key", *span, Certainty.CERTAIN) for span in private_keys),
        *_provider_formats(text),
        *_url_passwords(text),
        *_authorization_headers(text),
        *_assignments(text),
    ]
    secrets: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if secrets and secret.start < secrets[-1].end:
            secrets[-1] = _joined(secrets[-1], secret)
        else:
            secrets.append(secret)
    return secrets


def _joined(first: Secret, second: Secret) -> Secret:
    surer = min(first, second, key=lambda secret: list(Certainty).index(secret.certainty))
    return Secret(surer.kind, first.start, max(first.end, second.end), surer.certainty)


def _occurrences(text: str, literal: str) -> Iterator[int]:
    position = text.find(literal)
    while position >= 0:
        yield position
        position = text.find(literal, position + len(literal))


def _starts_word(text: str, position: int) -> bool:
    before = text[max(0, position - 2) : position]
    in_word = before[-1:].isascii() and before[-1:].isalnum()
    return not in_word or before in ("\\n", "\\t", "\\r")


def _provider_formats(text: str) -> Iterator[Secret]:
    for prefix, kind, certainty, body in _formats():
        if prefix in text:
            pattern = f"{re.escape(prefix)}((?>{body}))(?![A-Za-z0-9])"
            for found in re.finditer(pattern, text, re.ASCII):
                if _starts_word(text, found.start()) and _is_issued(found[1]):
                    yield Secret(kind, *found.span(), Certainty(certainty))


@cache
def _formats() -> list[tuple[str, str, str, str]]:
    rows = read_rows("secret_formats")
    return [
        (each, kind, sure, body) for kind, sure, starts, body in rows for each in starts.split()
    ]


def _is_issued(body: str) -> bool:
    is_phrase = re.fullmatch(r"[a-z]++(?:[_-][a-z]++)++|[A-Z]++(?:_[A-Z]++)++", body)
    return not is_phrase and not is_dummy(body)


def _url_passwords(text: str) -> Iterator[Secret]:
    if "://" not in text or "@" not in text:
        return
    for found in re.finditer(_URL_PASSWORD, text):
        password, host = found.groups()
        if is_dummy(password) or re.search(_CODE, password):
            continue
        if re.fullmatch(_STOCK_PASSWORD, password) or re.fullmatch(r"\[?[A-Z_]+\]?", password):
            continue
        strong = len(password) >= 8 and not password.isalpha()
        remote = not re.fullmatch(_LOCAL_HOST, host)
        likely = (strong and remote) or (len(password) >= 12 and looks_random(password))
        certainty = Certainty.LIKELY if likely else Certainty.POSSIBLE
        yield Secret("url-password", *found.span(1), certainty)


def _authorization_headers(text: str) -> Iterator[Secret]:
    for scheme in ("Bearer ", "Basic "):
        if scheme not in text:
            continue
        for found in re.finditer(scheme + _HEADER_VALUE, text, re.ASCII):
            if looks_random(found[1]) and not is_dummy(found[1]):
                yield Secret("authorization-header", *found.span(1), Certainty.LIKELY)


def _assignments(text: str) -> Iterator[Secret]:
    # Lowering the bytes keeps every position, which `str.lower` does not.
    lowered = text.encode("ascii", "replace").lower().decode()
    starts = sorted(start for name in _NAMES for start in _occurrences(lowered, name))
    if not starts:
        return
    forms = [
        re.compile(each, re.ASCII)
        for each in (_IN_CONNECTION_STRING, _ASSIGNMENT, _NAME_THEN_VALUE)
    ]
    done = 0
    for start in starts:
        found = next(filter(None, (form.match(text, start) for form in forms)), None)
        if start < done or not found:
            continue
        name = re.split(r"[^\w.-]", lowered[max(0, start - _MAX_NAME) : found.end("name")])[-1]
        if not re.search(_SECRET_NAME, name) or re.search(_HARMLESS_NAME, name):
            continue
        if text.endswith(MASK_OPENING + name, 0, found.end("name")):
            continue
        done = found.end() - _MAX_NAME  # the value may end in the next name
        is_text = found.re.pattern != _ASSIGNMENT or bool(found["quote"])
        if certainty := _judge_value(name, found["value"], quoted=is_text):
            kind = "password" if "pass" in name or "pwd" in name else "credential"
            yield Secret(kind, *found.span("value"), certainty)


def _judge_value(name: str, value: str, *, quoted: bool) -> Certainty | None:
    if not value.isascii() or is_dummy(value) or re.search(_CODE, value):
        return None
    if not quoted and (value.isalpha() or re.fullmatch(_DOTTED_NAME, value)):
        return None
    if looks_random(value) and (len(value) >= 20 or any(map(str.isdigit, value))):
        shortest = 12 if "pass" in name or "pwd" in name else 16
        return Certainty.LIKELY if len(value) >= shortest else Certainty.POSSIBLE
    chosen = any(map(str.isdigit, value)) and (quoted or not value.isidentifier())
    if "pass" in name and chosen and not re.fullmatch(_STOCK_PASSWORD, value):
        return Certainty.POSSIBLE
    return None
