from fairviz.ui import layout

layout.headline("audit", "Under construction")
