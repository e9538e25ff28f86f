from fairviz.ui import layout

layout.headline("data", "Under construction")
