from fairviz.ui import layout

layout.headline("points", "Under construction")
