"""Every picture of the window, as a figure that saves itself and shows itself in a notebook."""

from lmexplorer.api.plots.keyboard import keystrokes
from lmexplorer.api.plots.labs import (
    classifying,
    entropy,
    hypotheses,
    maximum_entropy,
    tagging,
    transliteration,
)
from lmexplorer.api.plots.next_word import next_word

__all__ = [
    "classifying",
    "entropy",
    "hypotheses",
    "keystrokes",
    "maximum_entropy",
    "next_word",
    "tagging",
    "transliteration",
]
