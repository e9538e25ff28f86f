"""The pieces that siting pages and lessons are made of."""

from fairviz.ui.siting.editor import Editor
from fairviz.ui.siting.maps import plan, play, show_audit, show_points

__all__ = ["Editor", "plan", "play", "show_audit", "show_points"]
