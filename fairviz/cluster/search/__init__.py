"""Asking many candidates at once who would support them and what they would save.

`scan` answers directly, `tree` for many points in few dimensions, and `tiles` in many dimensions.
"""
