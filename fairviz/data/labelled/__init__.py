"""A table to a `Labelled` dataset: its label, attributes, predictions and splits. Start at `load`."""
