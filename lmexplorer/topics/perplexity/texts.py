"""Texts to be scored: their names, and checking that training has not seen them."""

from dataclasses import dataclass

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.passages import share_found_in
from lmexplorer.text.splits import Overlap, Part

OVERLAP_THAT_FLATTERS = 0.05
"""A share of the tokens. Ordinary prose repeats up to about 1% of itself, in sentences like "Thank you."."""


@dataclass(frozen=True)
class NamedText:
    label: str
    part: Part


def overlap_with(training: Part, part: Part, monitor: Monitor = SILENT) -> Overlap:
    """How much of a text also occurs, word for word, in the training text."""
    monitor.progress(0, "Looking for repeated sentences")
    return part.overlap(training)


def share_learned(training: Part, part: Part, monitor: Monitor = SILENT) -> float:
    """How much of a text is in the training text, whatever its capitals, punctuation and line breaks."""
    monitor.progress(0, "Looking for the training text")
    return share_found_in(part, training)
