"""Adding and swapping single centers, which several methods share."""
