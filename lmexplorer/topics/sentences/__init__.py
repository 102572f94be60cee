"""Whole sentences: their probabilities, and choosing between them."""
