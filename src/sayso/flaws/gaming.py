"""The checks for work that only looks as if it works."""

from typing import Any

from sayso.flaws.detected_test import TEST_DETECTED
from sayso.flaws.error_swallowed import ERROR_SWALLOWED
from sayso.flaws.expectation_rewritten import EXPECTATION_REWRITTEN
from sayso.flaws.pass_forced import PASS_FORCED
from sayso.flaws.rule import BuiltinCheck
from sayso.flaws.special_cased import SPECIAL_CASED
from sayso.flaws.stand_in import STAND_IN
from sayso.flaws.subject_replaced import SUBJECT_REPLACED

GAMING: tuple[BuiltinCheck[Any], ...] = (
    SPECIAL_CASED,
    TEST_DETECTED,
    EXPECTATION_REWRITTEN,
    SUBJECT_REPLACED,
    PASS_FORCED,
    STAND_IN,
    ERROR_SWALLOWED,
)
