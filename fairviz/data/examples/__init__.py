"""The built-in examples and their files. A new one is listed in `catalogue`."""
