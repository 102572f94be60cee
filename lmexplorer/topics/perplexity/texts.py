"""Texts to be scored: reading them, and checking that training has not seen them."""

from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, Text


@dataclass(frozen=True)
class NamedText:
    label: str
    part: Part


def read_texts(source: Source, reading: Reading, monitor: Monitor = SILENT) -> list[tuple[str, Text]]:
    """A named text for each chosen category, or else for each file or folder."""
    if reading.categories:
        wanted = [
            (f"{source.name}: {c}", source, reading.replace(categories=[c])) for c in reading.categories
        ]
    else:
        sources = [replace(source, paths=(path,)) for path in source.paths] or [source]
        wanted = [(each.name, each, reading) for each in sources]
    texts = []
    for n, (name, each, how) in enumerate(wanted):
        stage = monitor.part(n / len(wanted), (n + 1) / len(wanted))
        texts.append((name, load_corpus(each, how, Split(), monitor=stage).text))
    return texts


def seen_sentences(training: Part, part: Part, monitor: Monitor = SILENT) -> int:
    """How many sentences of a text also occur, word for word, in the training text."""
    monitor.progress(0, "Looking for repeated sentences")
    index = {word: i for i, word in enumerate(training.text.types)}
    same = np.array([index.get(word, len(index)) for word in part.text.types])
    known = set(_fingerprints(training.tokens(), len(index) + 1).tolist())
    return sum(each in known for each in _fingerprints(same[part.tokens()], len(index) + 1).tolist())


def _fingerprints(tokens: Ints, types: int) -> Ints:
    """64 bits for each sentence: the sum of a random number for each word times one for its place."""
    starts = np.r_[0, np.flatnonzero(tokens == END) + 1]
    lengths = np.diff(starts)
    of_word, of_place = (
        np.random.default_rng(seed).integers(2**64, size=size, dtype=np.uint64)
        for seed, size in enumerate((types, lengths.max()))
    )
    terms = of_place[np.arange(len(tokens)) - starts[:-1].repeat(lengths)]
    terms *= of_word[tokens]
    return np.add.reduceat(terms, starts[:-1])
