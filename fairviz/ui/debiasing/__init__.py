"""The pieces that the debiasing pages and the lessons are built from."""
