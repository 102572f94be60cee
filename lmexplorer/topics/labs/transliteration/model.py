"""An n-gram model over letter pairs (Bisani and Ney, 2008), and the search for a word's spellings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, cast

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.ngram.model import NgramModel
from lmexplorer.text.loading import Source
from lmexplorer.text.text import END, START, SYMBOLS, UNK
from lmexplorer.text.vocabulary import Vocabulary
from lmexplorer.topics.decoding import SearchPath, beam_search
from lmexplorer.topics.examples import example
from lmexplorer.topics.labs.sequences import corpus_of
from lmexplorer.topics.labs.transliteration.alignment import Link, align
from lmexplorer.topics.labs.transliteration.pairs import WordPair, normalised, read_pairs
from lmexplorer.topics.smoothing.methods import smoothed

SCRIPTS = ("bengali", "hindi")
ORDER = 6
_WIDTH = 12


class Spelling(NamedTuple):
    word: str
    log_probability: float
    """log₂ P(word | Latin letters), among the spellings that the search found."""
    links: tuple[Link, ...]
    """Its likeliest alignment."""


@dataclass(frozen=True, eq=False)
class Transliterator:
    model: NgramModel
    """Its tokens are links, written "k:ক"."""

    @classmethod
    def fit(cls, pairs: Sequence[WordPair], order: int = ORDER, monitor: Monitor = SILENT) -> Self:
        aligned = align(pairs, monitor)
        corpus = corpus_of("Letter pairs", ([":".join(link) for link in links] for links in aligned))
        return cls(smoothed(corpus, "modified-kneser-ney", order))

    def candidates(self, latin: str, k: int = 5) -> list[tuple[str, float]]:
        """The `k` likeliest native words, each with its log₂ probability."""
        return [(spelling.word, spelling.log_probability) for spelling in self.spellings(latin)[:k]]

    def spellings(self, latin: str) -> list[Spelling]:
        """Likeliest first. A character that was never seen, such as a digit, stands for itself."""
        latin, window = normalised(latin), self.model.window

        def extend(paths: list[SearchPath]) -> Iterator[SearchPath]:
            position = paths[0].position
            ids = self._links.get(latin[position], [UNK]) if position < len(latin) else [END]
            if not position:
                # Smoothing would let a word open with a vowel sign, or lose its first letter.
                ids = [i for i in ids if self.model.trie.row([START, i]) >= 0] or ids
            # Each history and link is scored as a sentence of its own, all in one call.
            histories = np.array([path.labels[max(position - window, 0) :] for path in paths], np.int32)
            grams = np.full((len(paths), len(ids), histories.shape[1] + 2), END, np.int32)
            grams[:, :, :-2], grams[:, :, -2] = histories[:, None], ids
            scores = self.model.log_probs(grams.ravel()).reshape(grams.shape)[:, :, -2]
            totals = scores + [[path.score] for path in paths]
            for best in np.argsort(-totals, axis=None, kind="stable")[:_WIDTH].tolist():
                row, column = divmod(best, len(ids))
                yield paths[row].then(ids[column], float(scores[row, column]))

        found: dict[str, list[tuple[float, tuple[Link, ...]]]] = defaultdict(list)
        words = self.model.vocabulary.words
        for path in beam_search(len(latin) + 1, extend, _WIDTH, best=_WIDTH):
            links = tuple(
                (c, c if i == UNK else words[i][2:]) for c, i in zip(latin, path.labels, strict=False)
            )
            if word := "".join(piece for _, piece in links):
                found[word].append((path.score, links))
        joint = {word: np.logaddexp2.reduce([score for score, _ in ways]) for word, ways in found.items()}
        total = np.logaddexp2.reduce(list(joint.values()))
        spellings = [Spelling(word, float(joint[word] - total), ways[0][1]) for word, ways in found.items()]
        return sorted(spellings, key=lambda spelling: -spelling.log_probability)

    @cached_property
    def _links(self) -> dict[str, list[int]]:
        """The ids of each letter's links."""
        links: dict[str, list[int]] = {}
        for i, token in enumerate(self.model.vocabulary.words[len(SYMBOLS) :], len(SYMBOLS)):
            links.setdefault(token[0], []).append(i)
        return links

    def state(self) -> Record:
        return {"vocabulary": self.model.vocabulary.state(), "model": self.model.record()}

    @classmethod
    def restore(cls, state: Record) -> Self:
        return cls(
            cast(NgramModel, registry.restore(state["model"], Vocabulary.restore(state["vocabulary"])))
        )


def example_pairs(script: str) -> Source:
    if script not in SCRIPTS:
        raise UserError(f"script must be one of {', '.join(SCRIPTS)}, not {script!r}.")
    return example(f"{script}.tsv")


def for_script(script: str, monitor: Monitor = SILENT) -> Transliterator:
    """Trained on the bundled list for one of `SCRIPTS`."""
    return Transliterator.fit(read_pairs(example_pairs(script).paths[0]), monitor=monitor)
