"""Every picture of the window, as a figure that saves itself and shows itself in a notebook."""

from lmexplorer.api.plots.next_word import next_word

__all__ = [
    "next_word",
]
