"""The probability that the next piece begins a word, by which a word's surprisal is corrected.

A model of pieces spends a word's last bits on the space of the next token (Pimentel and Meister, 2024; Oh and
Schuler, 2024). Here a word is what stands between spaces.
"""

from collections.abc import Callable

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.scoring.documents import document_starts
from lmexplorer.models.whole_words.piece_kinds import PieceKinds
from lmexplorer.text.text import END
from lmexplorer.text.vocabulary import Vocabulary


def word_starts(vocabulary: Vocabulary) -> Bools:
    """By id: the pieces that begin with a space, and those that end the text.

    Line breaks are not among them, as in the published correction and in minicons.
    """
    kinds = PieceKinds.of(vocabulary)
    return np.array([piece.startswith(b" ") for piece in kinds.spelt]) | kinds.ends_text


def word_boundaries(vocabulary: Vocabulary, ids: Ints) -> tuple[Bools, Bools]:
    """Where a word of the text begins with a space or ends, and where a sentence begins with no space.

    A line break is neither, so no bits are moved across it.
    """
    ids, is_spaced = np.asarray(ids), PieceKinds.of(vocabulary).is_spaced
    spaced = word_starts(vocabulary)[ids]
    is_line_break = is_spaced[ids] & ~spaced
    spaced &= ~((ids == END) & np.roll(is_line_break, -1))
    return spaced, (np.roll(ids, 1) == END) & ~is_spaced[ids] & (ids != END)


def word_start_log_probs(
    distribution: Callable[[Ints], Floats], vocabulary: Vocabulary, ids: Ints, monitor: Monitor
) -> Floats:
    """log₂ of that probability at the `word_boundaries`, and zero elsewhere.

    Where a sentence begins with no space, it is that of the pieces with none.
    """
    starts, unspaced = word_starts(vocabulary), ~PieceKinds.of(vocabulary).is_spaced
    documents, ids = document_starts(ids), np.asarray(ids)
    positions = np.flatnonzero(np.logical_or(*word_boundaries(vocabulary, ids)))
    firsts = documents[np.searchsorted(documents, positions, side="right") - 1]
    mass = np.ones(len(ids))
    for first, position in zip(firsts.tolist(), positions.tolist(), strict=True):
        monitor.progress(position / len(ids), "Finding where words end")
        among = starts if starts[ids[position]] else unspaced
        mass[position] = distribution(ids[first:position]).sum(where=among)
    with np.errstate(divide="ignore"):
        return np.log2(mass)
