from fairviz.ui import layout

layout.headline("home", "Under construction")
