"""Limits that reading files and the algorithms have in common."""

GROUPS = 5_000
