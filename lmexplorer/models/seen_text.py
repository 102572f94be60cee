"""Telling whether a model has learned a dev text, from checksums of a few of its training sentences."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END

MAY_HAVE_SEEN = "pretrained, so it may have seen this text"
"""What is said beside the figures of a model whose training text cannot be checked."""
_SAMPLED_SENTENCES = 256


def overlaps_dev(checksums: Iterable[int], corpus: Corpus) -> bool:
    """Whether a text with these `sample_checksums` holds sentences of the corpus's dev text."""
    in_dev = found_in(checksums, corpus.dev)
    # A sentence that is in the training text too, such as "Thank you", may have come from there.
    return bool(in_dev and in_dev - found_in(in_dev, corpus.train))


def found_in(checksums: Iterable[int], ids: Ints) -> frozenset[int]:
    """Those of the checksums that belong to a sentence of a text."""
    return frozenset(checksums).intersection(_checksums(ids))


def sample_checksums(ids: Ints) -> tuple[int, ...]:
    """Checksums of sentences from all over a text: the longest of each stretch, so none matches by chance."""
    starts = _sentence_starts(ids)
    lengths = np.diff(starts)
    checksums = set()
    for stretch in np.array_split(np.arange(len(lengths)), min(_SAMPLED_SENTENCES, len(lengths))):
        longest = stretch[lengths[stretch].argmax()]
        checksums.add(_checksum(ids[starts[longest] : starts[longest + 1]]))
    return tuple(sorted(checksums))


def _checksums(ids: Ints) -> Iterator[int]:
    starts = _sentence_starts(ids).tolist()
    for start, stop in pairwise(starts):
        yield _checksum(ids[start:stop])


def _sentence_starts(ids: Ints) -> Ints:
    return np.r_[0, np.flatnonzero(ids == END) + 1]


def _checksum(sentence: Ints) -> int:
    return zlib.crc32(sentence.astype("<i4").tobytes())
