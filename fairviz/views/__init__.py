"""Results as figures, scenes, sentences and reports."""
