"""Numbers that identify a person or their money. Check digits keep other long numbers out."""

import re
from collections.abc import Callable

from msgspec import Struct

# What payment providers and standards publish for use in tests and examples.
_SAMPLES = """
    4111111111111111 4242424242424242 4012888888881881 5555555555554444 5105105105105100
    5200828282828210 378282246310005 371449635398431 6011111111111117 6011000990139424
    3530111333300000 123456789 078051120 219099999 A123456789 12345678Z DE89370400440532013000
    GB82WEST12345698765432 GB29NWBK60161331926819 FR1420041010050500013M02606
    ES9121000418450200051332 NL91ABNA0417164300
"""
_TAIWAN_LETTERS = "ABCDEFGHJKLMNPQRSTUVXYWZIO"
_BIRTH_DAY = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"


class PersonalDatum(Struct, frozen=True):
    kind: str
    start: int
    end: int


def _is_card(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number)]
    doubled = sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return (sum(digits[::2]) + doubled) % 10 == 0 and not number.startswith("400000")


def _is_iban(number: str) -> bool:
    return int("".join(str(int(char, 36)) for char in number[4:] + number[:4])) % 97 == 1


def _is_chinese_id(number: str) -> bool:
    values = [10 if char == "X" else int(char) for char in reversed(number)]
    return sum(value << place for place, value in enumerate(values)) % 11 == 1


def _is_taiwanese_id(number: str) -> bool:
    digits = f"{_TAIWAN_LETTERS.index(number[0]) + 10}{number[1:]}"
    weights = (1, 9, 8, 7, 6, 5, 4, 3, 2, 1, 1)
    return sum(int(digit) * weight for digit, weight in zip(digits, weights, strict=True)) % 10 == 0


def _is_french_id(number: str) -> bool:
    return 97 - int(number[:13]) % 97 == int(number[13:])


def _is_spanish_id(number: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number[:8]) % 23] == number[8]


def _is_japanese_id(number: str) -> bool:
    weights = (6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2)
    rest = sum(int(digit) * weight for digit, weight in zip(number, weights, strict=False)) % 11
    return int(number[11]) == (0 if rest < 2 else 11 - rest)


# Kind, shape, check, and the words of which one must be near a shape too common to stand alone.
_KINDS: tuple[tuple[str, str, Callable[[str], bool], tuple[str, ...]], ...] = (
    ("payment card number", r"(?:4\d|5[1-5]|35|6[025])\d\d(?:[ -]?\d{4}){3}", _is_card, ()),
    ("payment card number", r"3[47]\d\d[ -]?\d{6}[ -]?\d{5}", _is_card, ()),
    ("bank account number", r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?", _is_iban, ()),
    ("US social security number", r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}", bool, ()),
    ("Korean resident number", rf"\d\d{_BIRTH_DAY}-[1-4]\d{{6}}", bool, ()),
    (
        "Chinese identity number",
        rf"\d{{6}}(?:19|20)\d\d{_BIRTH_DAY}\d{{3}}[\dX]",
        _is_chinese_id,
        (),
    ),
    ("Taiwanese identity number", r"[A-Z][12]\d{8}", _is_taiwanese_id, ("身分", "身份", " id")),
    ("French social security number", r"[12](?: ?\d){14}", _is_french_id, ("sécu", "nir", "insee")),
    ("Spanish identity number", r"\d{8}-?[A-Z]", _is_spanish_id, ("dni", "nif")),
    (
        "Japanese individual number",
        r"\d{4}(?:[ -]?\d{4}){2}",
        _is_japanese_id,
        ("ナンバー", "個人番号"),
    ),
)


def find_personal_data(text: str) -> list[PersonalDatum]:
    if sum(map(text.count, "0123456789")) < 8 or not re.search(r"\d(?:[ -]?\d){7}", text):
        return []
    found: list[PersonalDatum] = []
    for kind, shape, is_valid, labels in _KINDS:
        for match in re.finditer(rf"(?<![\w./#=-]){shape}(?![\w/-]|[. ]\d)", text, re.A):
            number = match[0].replace(" ", "").replace("-", "")
            before = text[max(match.start() - 60, 0) : match.start()].lower()
            labelled = not labels or any(label in before for label in labels)
            if labelled and number not in _SAMPLES.split() and is_valid(number):
                found.append(PersonalDatum(kind, *match.span()))
    return sorted(found, key=lambda datum: datum.start)


def mask_personal_data(text: str) -> str:
    for datum in find_personal_data(text):
        text = text[: datum.start] + "*" * (datum.end - datum.start) + text[datum.end :]
    return text
