"""Teach me this in ten minutes."""

from fairviz.ui.lessons import LESSONS, reader

reader.show(LESSONS)
