"""Texts to be scored: reading them, and checking that training has not seen them."""

import weakref
from dataclasses import dataclass, replace
from itertools import chain, count

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, Text

_PARTS = {"train": "Training text", "dev": "Dev text", "test": "Test text"}
_parts: dict[int, Part] = {}


@dataclass(frozen=True)
class NamedText:
    label: str
    part: Part


class TextShelf:
    """The corpus's parts, and the texts that the user has added, which are kept in `state`."""

    def __init__(self, state: Record, corpus: Corpus) -> None:
        self._records: dict[str, Record] = state.setdefault("texts", {})
        self._corpus = corpus

    def own(self, *names: str) -> list[NamedText]:
        """Those of these parts of the corpus that are not empty."""
        corpus = self._corpus
        return [NamedText(_PARTS[name], corpus.parts[name]) for name in names if len(corpus.ids(name))]

    def added(self) -> list[NamedText]:
        """Those that were cut into tokens as the corpus now is. The others wait until it is so again."""
        reading = self._corpus.text.reading
        texts = (NamedText(label, _restored(record)) for label, record in self._records.items())
        return [
            t
            for t in texts
            if (t.part.text.reading.tokens, t.part.text.reading.folds) == (reading.tokens, reading.folds)
        ]

    def all(self) -> list[NamedText]:
        return self.own("dev") + self.added() + self.own("test", "train")

    def compared(self, test: bool) -> list[NamedText]:
        """The test text only if it is asked for, and the training text only if there is nothing else."""
        return self.own("dev", *["test"] * test) + self.added() or self.own("train")

    def add(self, name: str, text: Text) -> str:
        """Returns its label."""
        labels = chain([name], (f"{name} ({n})" for n in count(2)))
        label = next(each for each in labels if each not in self._records and each not in _PARTS.values())
        self._records[label] = text.state()
        return label

    def remove(self, label: str) -> None:
        del self._records[label]


def _restored(record: Record) -> Part:
    """The same `Part` each time, so that its scores are found again."""
    tokens = record["tokens"]
    if id(tokens) not in _parts:
        # A copy, so that the part lasts as long as the record, and does not itself keep the record alive.
        _parts[id(tokens)] = Part.whole(Text.restore(record | {"tokens": tokens.copy()}))
        weakref.finalize(tokens, _parts.pop, id(tokens))
    return _parts[id(tokens)]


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
