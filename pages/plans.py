from fairviz.ui import layout

layout.headline("plans", "Under construction")
