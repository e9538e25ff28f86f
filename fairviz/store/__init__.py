"""What fairviz writes to disk: saved `models`, row-by-row `exports` and `plans`, all through `files`."""
