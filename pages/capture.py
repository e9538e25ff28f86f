from fairviz.ui import layout

layout.headline("capture", "Under construction")
