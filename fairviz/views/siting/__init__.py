"""Plans as sentences, tables, charts, scenes for the canvas player, and a report."""
