"""A parsed table, and what its cells and column names mean, whichever job it is loaded for."""
