"""Timings beside peers, and the papers' experiments."""
