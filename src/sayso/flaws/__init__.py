"""What a built-in check is made of, and the checks that need no more than the edited texts.

Those serve a change in git (`review/builtin/`) and a transcript's edits (`gates/`) alike.
"""
