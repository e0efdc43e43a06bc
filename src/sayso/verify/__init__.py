"""Joins the jobs into one outcome."""
