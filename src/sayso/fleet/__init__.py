"""Sweeps: many changes and runs, on this machine or on Temporal."""
