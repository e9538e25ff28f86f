"""Bytes in, a `Table` or a matrix out: one module for each kind of file.

A new format adds its ending to `formats` and its reader to `readers.READERS`. What a column means is not decided here.
"""
