"""Scoring many sequences at once under a transformer whose softmax is over its whole vocabulary."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.neural.windows import common_length
from lmexplorer.models.transformer.network import Network
from lmexplorer.models.transformer.prefix_tree import PrefixTree

_NODES_AT_ONCE = 1024
_LOGITS_AT_ONCE = 2**20


@dataclass(frozen=True)
class SequenceScore:
    log_probs: Floats
    """log₂ P of each scored token."""
    subset_log_probs: Floats | None = None
    """log₂ P that the next token is in the subset: before each scored token, and then after the last."""


def score_sequences(
    network: Network,
    sequences: Sequence[Ints],
    given: Sequence[int] | None = None,
    subset: Bools | None = None,
    monitor: Monitor = SILENT,
) -> list[SequenceScore]:
    """Score each sequence but for its first token, or its first `given` tokens, which are only read.

    No sequence may be longer than the network's context. `subset` marks some of the vocabulary.
    """
    vectors = network.output_embeddings
    given = [1] * len(sequences) if given is None else given
    # The last token predicts nothing that is scored, unless the subset's probability after it is wanted.
    inputs = [ids[:-1] if subset is None and len(ids) > 1 else ids for ids in sequences]
    scores: dict[int, SequenceScore] = {}
    for batch in _batches(inputs):
        monitor.progress(len(scores) / len(sequences), "Scoring")
        tree = PrefixTree.of([inputs[number] for number in batch])
        outputs = network.forward(tree.ids[None], tree=tree)[0]
        paths = [path[given[number] - 1 :] for number, path in zip(batch, tree.paths, strict=True)]
        wanted = np.unique(np.concatenate(paths))
        log_z, log_subset = np.zeros((2, len(outputs)))
        log_z[wanted], log_subset[wanted] = log_normalisers(outputs[wanted], vectors, subset)
        for number, path in zip(batch, paths, strict=True):
            targets = sequences[number][given[number] :]
            before = path[: len(targets)]
            logits = np.vecdot(outputs[before], vectors[targets], dtype=np.float64)
            scores[number] = SequenceScore(
                (logits - log_z[before]) / math.log(2),
                None if subset is None else (log_subset[path] - log_z[path]) / math.log(2),
            )
    return [scores[number] for number in range(len(sequences))]


def log_normalisers(outputs: Floats, vectors: Floats, subset: Bools | None = None) -> tuple[Floats, Floats]:
    """ln Σ exp(logit) for each row of outputs: over all the vectors, and over the subset of them.

    The logits are made a slice of the vocabulary at a time, so that they stay in the processor's cache.
    """
    members = np.ones((2, len(vectors)), outputs.dtype)
    if subset is not None:
        members[1] = subset
    sums, largest = np.zeros((2, len(outputs))), np.full(len(outputs), -np.inf, outputs.dtype)
    step = math.ceil(_LOGITS_AT_ONCE / max(len(outputs), 1))
    for start in range(0, len(vectors), step):
        logits = vectors[start : start + step] @ outputs.T
        before, largest = largest, np.maximum(largest, logits.max(axis=0))
        logits -= largest
        sums *= np.exp(before - largest, dtype=np.float64)
        sums += members[:, start : start + step] @ np.exp(logits, out=logits)
    with np.errstate(divide="ignore"):
        whole, part = np.log(sums) + largest
    return whole, part


def _batches(sequences: Sequence[Ints]) -> Iterator[list[int]]:
    """The sequences' numbers in sorted order, cut into batches whose trees have about the same size."""
    batch: list[int] = []
    nodes = 0
    for number in sorted(range(len(sequences)), key=lambda number: sequences[number].tolist()):
        ids = sequences[number]
        nodes += len(ids) - (common_length(ids, sequences[batch[-1]]) if batch else 0)
        if batch and nodes > _NODES_AT_ONCE:
            yield batch
            batch, nodes = [], len(ids)
        batch.append(number)
    if batch:
        yield batch
