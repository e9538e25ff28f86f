from fairviz.ui import layout

layout.headline("constraints", "Under construction")
