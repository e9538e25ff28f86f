"""Four guided stories, built from the same views as the pages."""

from fairviz.ui.lessons import complaints, erasure, intersections, slack

LESSONS = (intersections.LESSON, erasure.LESSON, slack.LESSON, complaints.LESSON)
