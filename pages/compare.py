from fairviz.ui import layout

layout.headline("compare", "Under construction")
