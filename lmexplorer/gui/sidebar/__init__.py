"""The corpus and the shelf of models, at the left of the window."""
