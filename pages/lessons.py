from fairviz.ui import layout

layout.headline("lessons", "Under construction")
