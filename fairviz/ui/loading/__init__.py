"""The pieces of the two pages that load data."""
