"""A corpus before any model: its sizes, n-grams and lines."""
