from fairviz.ui import layout

layout.headline("inlp", "Under construction")
