"""Readers of what test runners, linters and builds print."""
