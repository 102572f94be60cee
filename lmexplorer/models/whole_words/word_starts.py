"""The probability that the next piece begins a word, by which a word's surprisal is corrected.

A model of pieces spends a word's last bits on the space of the next token (Pimentel and Meister, 2024; Oh and
Schuler, 2024). Here a word is what stands between spaces.
"""

from collections.abc import Callable

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.documents import document_starts
from lmexplorer.models.whole_words.piece_kinds import PieceKinds
from lmexplorer.text.text import END
from lmexplorer.text.vocabulary import Vocabulary


def word_starts(vocabulary: Vocabulary) -> Bools:
    """By id: the pieces that begin with white space, and those that end the text."""
    kinds = PieceKinds.of(vocabulary)
    return kinds.is_spaced | kinds.ends_text


def word_start_log_probs(
    distribution: Callable[[Ints], Floats], vocabulary: Vocabulary, ids: Ints, monitor: Monitor
) -> Floats:
    """log₂ of that probability wherever a word of the text begins or ends, and zero elsewhere.

    Where a sentence begins with no space, it is that of the pieces with none.
    """
    starts, unspaced = word_starts(vocabulary), ~PieceKinds.of(vocabulary).is_spaced
    documents, ids = document_starts(ids), np.asarray(ids)
    positions = np.flatnonzero(starts[ids] | (np.roll(ids, 1) == END))
    firsts = documents[np.searchsorted(documents, positions, side="right") - 1]
    mass = np.ones(len(ids))
    for first, position in zip(firsts.tolist(), positions.tolist(), strict=True):
        monitor.progress(position / len(ids), "Finding where words end")
        among = starts if starts[ids[position]] else unspaced
        mass[position] = distribution(ids[first:position]).sum(where=among)
    with np.errstate(divide="ignore"):
        return np.log2(mass)
