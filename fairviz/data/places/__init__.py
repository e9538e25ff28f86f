"""A table to `Places`: coordinates, weights, and files of sites. Start at `load`."""
