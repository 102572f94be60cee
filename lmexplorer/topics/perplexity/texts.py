"""Texts to be scored: their names, and checking that training has not seen them."""

from dataclasses import dataclass

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.splits import Part


@dataclass(frozen=True)
class NamedText:
    label: str
    part: Part


def seen_sentences(training: Part, part: Part, monitor: Monitor = SILENT) -> int:
    """How many sentences of a text also occur, word for word, in the training text."""
    monitor.progress(0, "Looking for repeated sentences")
    return part.overlap(training).sentences
