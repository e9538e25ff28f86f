"""Places and settings in; plans, comparisons and who is in a coalition out."""
