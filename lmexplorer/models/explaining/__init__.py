"""The working of a probability: as data, and written as text, LaTeX or HTML."""
