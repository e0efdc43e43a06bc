"""Every number here is made up: the check digit is searched for at run time."""

import pytest

from sayso.scan.personal_data import find_personal_data, mask_personal_data

DIGITS = "0123456789"
PAIRS = [f"{number:02}" for number in range(2, 98)]


@pytest.mark.parametrize(
    ("template", "checks", "kind"),
    [
        ("card 4539 1488 0343 646{}.", DIGITS, "payment card number"),
        ("card 3714-123456-1234{}", DIGITS, "payment card number"),
        ("DE{} 5001 0517 5407 3249 31", PAIRS, "bank account number"),
        ("號碼11010519491231002{}。", DIGITS + "X", "Chinese identity number"),
        ("身分證 B22345678{}", DIGITS, "Taiwanese identity number"),
        ("NIR 1 85 05 78 006 084 {}", PAIRS, "French social security number"),
        ("DNI 48151623{}", "TRWAGMYFPDXBNJZSQVHLCKE", "Spanish identity number"),
        ("マイナンバーは 4815 1623 420{}", DIGITS, "Japanese individual number"),
    ],
)
def test_only_the_right_check_digit_counts(template, checks, kind):
    found = [datum for check in checks for datum in find_personal_data(template.format(check))]
    assert [datum.kind for datum in found] == [kind]


def test_masks_in_place():
    assert mask_personal_data("SSN 512-" + "44-8091, 900101-" + "1234567") == (
        "SSN ***********, **************"
    )


@pytest.mark.parametrize(
    "text",
    [
        "4242 4242 4242 4242",
        "123-45-6789",
        "run/4539148803436467",
        "0.4539148803436467",
        "1716829200",
    ],
)
def test_samples_and_other_long_numbers_are_not_personal(text):
    assert find_personal_data(text) == []
