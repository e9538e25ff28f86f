"""A table of travel costs to a matrix of points by sites. Start at `load`."""
