"""Whether a line break falls inside a sentence.

Markdown joins all lines of a paragraph. Agents also write one fact to a line, without full stops,
and a terminal shows those apart. So a line continues the one above only where the words say so.
"""

import re

from sayso.gates.text.languages import lexicon, main_language

_NARROWEST_WRAP = 60
"""Characters in a line that may have been wrapped for its width."""
_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")
_PAUSES = (",", ";", "，", "、", "(", "—")
_LABELLED = r"[*_`\"]*[\w -]{1,30}[*_`\"]*[:：=][\s*]"
_WORDS = r"[*_\"“]*[\w`(\[]"
"""A line that starts otherwise, as with a tick, has a marker of its own."""
_FULL_STOP = r"[.!?:][*_)\"”]{0,3}(?:\s|$)"
_NEVER_LAST = frozenset({"that", "the", "if", "and", "or", "but", "so", "of", "we", "all", "said"})
_SELDOM_LAST = frozenset({"glue", "not", "none", "maybe", "verified", "order", "to-run"})


def continues(above: str, line: str) -> bool:
    if not above or not line or above.rstrip('*_)"”').endswith(_ENDS):
        return False
    if re.match(_LABELLED, line) or not re.match(_WORDS, line):
        return False
    last = _last_class(above, line)
    if above.endswith(_PAUSES) or last in _NEVER_LAST:
        return True
    if line.lstrip("*_(")[:1].isupper():
        return False
    if last in _SELDOM_LAST:
        return True
    is_sentence = len(above) >= _NARROWEST_WRAP or re.search(_FULL_STOP, line) is not None
    return is_sentence and line[0].islower()


def _last_class(above: str, line: str) -> str:
    word = above.rpartition(" ")[2].lower().replace("’", "'")
    if not word[-1].isalpha():
        return ""
    classes = lexicon(main_language(f"{above} {line}")).tags.get(word, ("",))
    return classes[-1]
