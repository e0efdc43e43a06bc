"""Tells whether findings, however they are worded, are the same issue."""

from sayso.matching.grouping import group
from sayso.matching.similarity import same_issue, surely_same_issue

__all__ = ["group", "same_issue", "surely_same_issue"]
