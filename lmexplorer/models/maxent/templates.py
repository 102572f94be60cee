"""Features that pair something about the history with the next word or its class, and do not nest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.models.maxent.family import FeatureFamily, Firing, WordAttribute
from lmexplorer.models.maxent.ngrams import earlier
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.text.text import END
from lmexplorer.text.vocabulary import Vocabulary

MOST_NEXT_WORDS = 64
"""A context keeps only its commonest next words, which bounds the work for each token."""


@dataclass(frozen=True)
class Template:
    history: tuple[str, ...]
    """The attribute that is read from each place before the next word; "_" skips a place."""
    target: str

    @property
    def title(self) -> str:
        return f"{' '.join(self.history)} → {self.target}"


def templates_of(settings: MaxentSettings) -> list[Template]:
    skips, before, after = settings.skip_grams, settings.history_classes, settings.word_classes
    ticked = {
        "word _ word": skips,
        "word _ _ word": skips,
        "word _ _ _ word": skips,
        "class word": before,
        "class class word": before,
        "word class": after,
        "word word class": after,
        "class class": before and after,
        "class class class": before and after,
        "word _ class": skips and after,
        "class _ class": skips and before and after,
        "class _ _ class": skips and before and after,
        "suffix class" if after else "suffix word": settings.spelling,
        "shape class" if after else "shape word": settings.spelling,
    }
    chosen = [places.split() for places, wanted in ticked.items() if wanted]
    return [Template(tuple(places[:-1]), places[-1]) for places in chosen]


class PairFeatures(FeatureFamily):
    """The pairs of a context and a target that were seen in training, sorted."""

    def __init__(
        self, template: Template, attributes: Mapping[str, WordAttribute], vocabulary: Vocabulary
    ) -> None:
        history = template.history
        self.title, self.span, self.vocabulary = template.title, len(history), vocabulary
        self.pattern = "".join("_ " if name == "_" else "{} " for name in history) + "→ {}"
        self.places = [(self.span - i, attributes[name]) for i, name in enumerate(history) if name != "_"]
        self.target, self.by_class = attributes[template.target], template.target == "class"
        self.keys: Ints = np.zeros(0, np.int64)
        self.observed = np.zeros(0)

    def contexts(self, ids: Ints) -> Ints:
        """For each token, the lowest key that its context can have; negative if the sentence is too short."""
        key, missing = np.zeros(len(ids), np.int64), np.zeros(len(ids), bool)
        for distance, attribute in self.places:
            words = earlier(ids, distance, self.vocabulary.conventions.start)
            key = key * len(attribute) + attribute.of_word[words]
            missing |= words < 0
        key[missing] = -1
        return key * len(self.target)

    def collect(self, ids: Ints, cutoff: int) -> None:
        """Take the features from a training text."""
        keys = self.contexts(ids) + self.target.of_word[ids]
        keys, counts = np.unique(keys[(keys >= 0) & self.vocabulary.scored(ids)], return_counts=True)
        kept = counts >= cutoff
        if not self.by_class:
            context = keys // len(self.target)
            rank = np.arange(len(keys)) - np.searchsorted(context, context)
            kept[np.lexsort((-counts, context))[rank >= MOST_NEXT_WORDS]] = False
        self.keys, self.observed = keys[kept], counts[kept].astype(np.int32)

    def spans(self, contexts: Ints) -> Ints:
        """The first feature of each context and the one after its last, shaped (contexts, 2)."""
        return np.searchsorted(self.keys, contexts[:, None] + [0, len(self.target)])

    def firing(self, context: Ints) -> Firing:
        low, high = self.spans(self.contexts(np.append(context[-self.span :], END))[-1:])[0]
        return Firing(np.arange(low, high), self.keys[low:high] % len(self.target))

    def parts(self, features: Ints) -> list[tuple[Sequence[str], Ints]]:
        attributes = [attribute for _, attribute in self.places] + [self.target]
        columns = np.unravel_index(self.keys[features], [len(attribute) for attribute in attributes])
        return [(attribute.labels, column) for attribute, column in zip(attributes, columns, strict=True)]
