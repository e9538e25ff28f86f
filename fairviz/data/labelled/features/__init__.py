"""What a model learns from, and the saved `Encoding` that treats new rows in the same way."""
