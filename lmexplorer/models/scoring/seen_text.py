"""Telling whether a model has learned a text, from checksums of a few of its training sentences."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.scoring.listed_ngrams import lists_ngrams_of
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.text import sentence_bounds

MAY_HAVE_SEEN = "pretrained, so it may have seen this text"
"""What is said beside the figures of a model whose training text cannot be checked."""
_SAMPLED_SENTENCES = 256


def has_learned(model: Model, part: Part, training: Part | None) -> bool:
    """Whether a model, of any vocabulary, learned a text: by the sentences it remembers, or its n-grams."""
    return _remembers(model, part, training) or lists_ngrams(model, part)


def remembers_dev(model: Model, corpus: Corpus) -> bool:
    return _remembers(model, corpus.parts["dev"], corpus.parts["train"])


def _remembers(model: Model, part: Part, training: Part | None) -> bool:
    learned = learned_sentences(model, part)
    if learned and training:
        # A sentence that is in the training text too, such as "Thank you", may have come from there.
        learned -= learned_sentences(model, training)
    return bool(learned)


def lists_ngrams(model: Model, part: Part, monitor: Monitor = SILENT) -> bool:
    """Whether its n-grams show that a model which remembers no sentences has learned this text."""
    return lists_ngrams_of(model, model.vocabulary.encode(part))


def learned_sentences(model: Model, part: Part, monitor: Monitor = SILENT) -> frozenset[int]:
    """Of the sample of its training sentences that a model remembers, those that are in this text."""
    return found_in(model.training.seen, model.vocabulary.encode(part))


def found_in(checksums: Iterable[int], ids: Ints) -> frozenset[int]:
    """Those of the checksums that belong to a sentence of a text."""
    return frozenset(checksums).intersection(_checksums(ids))


def sample_checksums(ids: Ints) -> tuple[int, ...]:
    """Checksums of sentences from all over a text: the longest of each stretch, so none matches by chance."""
    starts = sentence_bounds(ids)
    lengths = np.diff(starts)
    checksums = set()
    for stretch in np.array_split(np.arange(len(lengths)), min(_SAMPLED_SENTENCES, len(lengths))):
        longest = stretch[lengths[stretch].argmax()]
        checksums.add(_checksum(ids[starts[longest] : starts[longest + 1]]))
    return tuple(sorted(checksums))


def _checksums(ids: Ints) -> Iterator[int]:
    starts = sentence_bounds(ids).tolist()
    for start, stop in pairwise(starts):
        yield _checksum(ids[start:stop])


def _checksum(sentence: Ints) -> int:
    return zlib.crc32(sentence.astype("<i4").tobytes())
