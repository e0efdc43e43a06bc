"""Breaks the changed lines on purpose, to see whether a test notices.

sayso makes them itself: mutmut cannot select lines, and it, Stryker and cargo-mutants each need
installing. While the P2 for an unnoticed change is open, `--prove` mutates too.
"""
