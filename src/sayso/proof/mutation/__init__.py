"""Breaks the changed lines on purpose, to see whether a test notices."""
