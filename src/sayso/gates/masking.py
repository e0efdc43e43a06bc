"""Text from a run, made fit to show: masked, on one line, and cut."""

from sayso.scan.secrets import mask
from sayso.text import one_line

MAX_QUOTE = 300

_MAX_MASKED = 10_000
_FEWEST_PERSONAL_DIGITS = 8


def shown(text: str, limit: int = MAX_QUOTE) -> str:
    """Masked before it is cut: half a key is no longer known for one."""
    if not text:
        return ""
    masked = mask(text[:_MAX_MASKED])
    if sum(map(masked.count, "0123456789")) >= _FEWEST_PERSONAL_DIGITS:
        from sayso.scan.personal_data import mask_personal_data

        masked = mask_personal_data(masked)
    return one_line(masked, limit)
