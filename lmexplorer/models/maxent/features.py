"""All the features of one language model, in one numbering."""

from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.maxent.classes import find_classes, labelled
from lmexplorer.models.maxent.family import Attribute, Family
from lmexplorer.models.maxent.ngrams import Nest, Ngrams, pruned
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.templates import Pairs, templates_of
from lmexplorer.models.maxent.traits import Recent, Trait, attribute_of, shape_of, suffix_of
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import START, SYMBOLS, UNK
from lmexplorer.text.vocabulary import Vocabulary


class Features:
    """N-grams come first, then traits, pairs and recent words."""

    def __init__(self, vocabulary: Vocabulary, settings: MaxentSettings, trie: Trie, classes: Ints) -> None:
        """Pairs and recent words are left to be counted or restored."""
        self.vocabulary, self.trie, self.classes = vocabulary, trie, classes
        ids = np.arange(len(vocabulary))
        words = self.words = Attribute(ids, vocabulary.words)
        counts = self.word_counts = np.where(ids == START, 0, np.asarray(trie[1].counts, np.int64))
        attributes = {"word": words}
        if settings.uses_classes:
            attributes["class"] = labelled(classes, settings, vocabulary)
        if settings.spelling:
            kept = vocabulary.words[len(SYMBOLS) :]
            shapes = [shape_of(vocabulary.spellings.get(word, word)) for word in kept]
            attributes["suffix"] = attribute_of("suffix", [suffix_of(word) for word in kept])
            attributes["shape"] = attribute_of("shape", shapes)
        ticked = ["class"] * settings.word_classes + ["suffix", "shape"] * settings.spelling
        self.traits = [Trait(f"→ {name}", attributes[name], words, counts) for name in ticked]
        for title, wanted, values in (
            ("unknown word", settings.unknown, 1.0 * (ids == UNK)),
            ("log count", settings.log_count, np.log1p(counts)),
        ):
            if wanted:
                self.traits.append(Trait(title, Attribute(0 * ids, [f"[{title}]"]), words, counts, values))
        self.ngrams = [Ngrams(trie, n, words, vocabulary.conventions.start) for n in range(1, trie.order + 1)]
        self.ngrams[0].observed = counts  # some conventions count <s>, but it never comes next
        self.pairs = [Pairs(template, attributes, vocabulary) for template in templates_of(settings)]
        self.recent = Recent(settings.recent_window, words, counts) if settings.recent else None
        self.unnested: list[Family] = [*self.pairs, *filter(None, [self.recent])]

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
        return {name: value for name, value in self.__dict__.items() if name != "nest"}

    @cached_property
    def families(self) -> dict[Family, slice]:
        """Each family, with the numbers of its features."""
        families = [*self.ngrams, *self.traits, *self.unnested]
        ends = np.cumsum([0, *map(len, families)]).tolist()
        return {family: slice(*span) for family, span in zip(families, pairwise(ends), strict=True)}

    @cached_property
    def nest(self) -> Nest:
        return Nest(self.trie, self.vocabulary)

    def observed(self) -> Floats:
        return np.concatenate([family.observed for family in self.families], dtype=np.float64)

    def trait_scores(self, weights: Floats) -> Floats:
        """What the traits add to each word's score."""
        scores = np.zeros(len(self.vocabulary))
        for trait in self.traits:
            scores += trait.scores(weights[self.families[trait]])
        return scores

    def masses(self, weights: Floats) -> Floats:
        return self.nest.masses(weights, self.trait_scores(weights))
