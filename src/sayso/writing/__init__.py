"""Writes to the user's files: whole or not at all, whatever fails and whenever sayso is killed.

Permissions stay, and the owner where allowed. `--output` and `install` follow symbolic links, and
other hard links keep the old text. A pipe, a device or a file that cannot be replaced is written
directly, so there a kill can leave half a report.
"""
