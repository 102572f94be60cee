"""Scoring documents of any length under a pretrained network, all in one batch."""

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.neural.windows import Windows
from lmexplorer.models.transformer.network import Network
from lmexplorer.models.transformer.scoring import SequenceScore, score_sequences


def score_documents(
    network: Network, windows: Windows, documents: list[Ints], subset: Bools | None, monitor: Monitor
) -> list[SequenceScore]:
    """Each document begins with the start token. Every other token is scored in one of its windows."""
    counts = [windows.number_at(len(document) - 1) + 1 for document in documents]
    sequences, given = [], []
    for document, count in zip(documents, counts, strict=True):
        sequences += [document[windows.span(number)] for number in range(count)]
        given += [1] + [windows.overlap] * (count - 1)
    scores = iter(score_sequences(network, sequences, given, subset, monitor))
    return [_joined([next(scores) for _ in range(count)]) for count in counts]


def _joined(scores: list[SequenceScore]) -> SequenceScore:
    if len(scores) == 1:
        return scores[0]
    log_probs = np.concatenate([score.log_probs for score in scores])
    masses = [score.subset_log_probs for score in scores if score.subset_log_probs is not None]
    if not masses:
        return SequenceScore(log_probs)
    # What follows a window's last token is predicted again by the next window.
    return SequenceScore(log_probs, np.concatenate([*(mass[:-1] for mass in masses), masses[-1][-1:]]))
