"""The pieces that siting pages and lessons are made of."""

from fairviz.ui.siting.editor import Editor
from fairviz.ui.siting.maps import plan, play, show_audit, show_points
from fairviz.ui.siting.problem import ProblemState

__all__ = ["Editor", "ProblemState", "plan", "play", "show_audit", "show_points"]
