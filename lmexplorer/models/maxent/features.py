"""All the features of one language model, in one numbering."""

from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.maxent.classes import find_classes, labelled
from lmexplorer.models.maxent.family import FeatureFamily, WordAttribute
from lmexplorer.models.maxent.nested import NestedNgrams
from lmexplorer.models.maxent.ngrams import NgramFeatures, pruned
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.templates import PairFeatures, templates_of
from lmexplorer.models.maxent.word_features import (
    RecentWordFeatures,
    WordFeatures,
    attribute_of,
    shape_of,
    suffix_of,
)
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import START, SYMBOLS, UNK
from lmexplorer.text.vocabulary import Vocabulary


class MaxentFeatures:
    """N-grams come first, then features of the next word alone, pairs and recent words."""

    def __init__(self, vocabulary: Vocabulary, settings: MaxentSettings, trie: Trie, classes: Ints) -> None:
        """Pairs and recent words are left to be counted or restored."""
        self.vocabulary, self.trie, self.classes = vocabulary, trie, classes
        ids = np.arange(len(vocabulary))
        words = self.words = WordAttribute(ids, vocabulary.words)
        counts = self.word_counts = np.where(ids == START, 0, np.asarray(trie[1].counts, np.int64))
        attributes = {"word": words}
        if settings.uses_classes:
            attributes["class"] = labelled(classes, settings, vocabulary)
        if settings.spelling:
            kept = vocabulary.words[len(SYMBOLS) :]
            shapes = [shape_of(vocabulary.spellings.get(word, word)) for word in kept]
            attributes["suffix"] = attribute_of("suffix", [suffix_of(word) for word in kept])
            attributes["shape"] = attribute_of("shape", shapes)
        ticked = ["class"] if settings.word_classes else []
        if settings.spelling:
            ticked += ["suffix", "shape"]
        self.word_features = [WordFeatures(f"→ {name}", attributes[name], words, counts) for name in ticked]
        if settings.unknown:
            self._add_word_feature("unknown word", (ids == UNK).astype(float))
        if settings.log_count:
            self._add_word_feature("log count", np.log1p(counts))
        self.ngrams = [
            NgramFeatures(trie, n, words, vocabulary.conventions.start) for n in range(1, trie.order + 1)
        ]
        self.ngrams[0].observed = counts  # some conventions count <s>, but it never comes next
        self.pairs = [PairFeatures(template, attributes, vocabulary) for template in templates_of(settings)]
        self.recent = RecentWordFeatures(settings.recent_window, words, counts) if settings.recent else None
        self.unnested: list[FeatureFamily] = [*self.pairs]
        """The families of the history that do not nest as n-grams do, and so need a `TokenPass`."""
        if self.recent is not None:
            self.unnested.append(self.recent)

    def _add_word_feature(self, title: str, values: Floats) -> None:
        """One feature, with a value for every word."""
        shared = WordAttribute(np.zeros(len(values), int), [f"[{title}]"])
        self.word_features.append(WordFeatures(title, shared, self.words, self.word_counts, values))

    @classmethod
    def collect(cls, corpus: Corpus, settings: MaxentSettings, monitor: Monitor) -> Self:
        trie = pruned(counts_of(corpus, settings.order, monitor.part(0, 0.1)), settings.cutoff)
        classes = np.zeros(0, np.int32)
        if settings.uses_classes:
            classes = find_classes(corpus, settings, monitor.part(0.1, 0.7))
        features = cls(corpus.vocabulary, settings, trie, classes)
        for done, pairs in enumerate(features.pairs):
            monitor.progress(0.7 + 0.3 * done / len(features.pairs), "Collecting features")
            pairs.collect(corpus.train, settings.cutoff)
        if recent := features.recent:
            recent.observed = recent.count(corpus.train, corpus.vocabulary.scored(corpus.train))
        return features

    def state(self) -> Record:
        return {
            "trie": self.trie.state(),
            "classes": self.classes,
            "keys": [pairs.keys for pairs in self.pairs],
            "observed": [family.observed for family in self.unnested],
        }

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: MaxentSettings, state: Record) -> Self:
        features = cls(vocabulary, settings, Trie.restore(state["trie"]), state["classes"])
        for pairs, keys in zip(features.pairs, state["keys"], strict=True):
            pairs.keys = keys
        for family, observed in zip(features.unnested, state["observed"], strict=True):
            family.observed = observed
        return features

    def __getstate__(self) -> Record:
        return {name: value for name, value in self.__dict__.items() if name != "nested"}

    @cached_property
    def families(self) -> dict[FeatureFamily, slice]:
        """Each family, with the numbers of its features."""
        families = [*self.ngrams, *self.word_features, *self.unnested]
        ends = np.cumsum([0, *map(len, families)]).tolist()
        return {family: slice(*span) for family, span in zip(families, pairwise(ends), strict=True)}

    @cached_property
    def nested(self) -> NestedNgrams:
        return NestedNgrams(self.trie, self.vocabulary)

    def observed(self) -> Floats:
        return np.concatenate([family.observed for family in self.families], dtype=np.float64)

    def word_feature_scores(self, weights: Floats) -> Floats:
        """What the features of the next word alone add to each word's score."""
        scores = np.zeros(len(self.vocabulary))
        for family in self.word_features:
            scores += family.scores(weights[self.families[family]])
        return scores

    def masses(self, weights: Floats) -> Floats:
        return self.nested.masses(weights, self.word_feature_scores(weights))
