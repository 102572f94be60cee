"""Two ways to class a text: maxent on its words, and Bayes' rule over a language model for each class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.maxent.trainers import MaxentOptimiser
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Split
from lmexplorer.text.text import END, SYMBOLS, UNK, Text
from lmexplorer.text.tokenize import tokenize
from lmexplorer.text.vocabulary import Vocabulary
from lmexplorer.topics.smoothing.methods import smoothed

METHODS = ("Maxent", "Language models")


def word_counts(documents: Sequence[Ints], size: int) -> Any:
    """Documents × words, sparse."""
    from scipy import sparse

    ids, rows = np.concatenate(documents), np.repeat(np.arange(len(documents)), list(map(len, documents)))
    words = ids >= len(SYMBOLS)
    return sparse.csr_array((np.ones(words.sum()), (rows[words], ids[words])), (len(documents), size))


def word_features(counts: Any, idf: Floats) -> Any:
    """ln(1 + count) × idf, with each row of length 1. The column of `END` is the bias."""
    from scipy import sparse

    values, rows = counts.log1p() * idf, np.arange(counts.shape[0])
    lengths = np.sqrt((values * values).sum(axis=1)).clip(min=1e-9)
    bias = sparse.csr_array((np.full(len(rows), 0.1), (rows, np.full(len(rows), END))), counts.shape)
    return sparse.csr_array(values / lengths[:, None] + bias)


@dataclass(frozen=True, eq=False)
class Classifiers:
    labels: list[str]
    vocabulary: Vocabulary
    idf: Floats
    """Each word's inverse document frequency."""
    weights: Floats
    """Words × classes, in nats."""
    priors: Floats
    """log₂ P(class)."""
    models: list[Model]
    """One for each class. They share the vocabulary, or their probabilities could not be compared."""

    @classmethod
    def fit(cls, text: Text, order: int, l2: float, monitor: Monitor = SILENT) -> Self:
        from lmexplorer.models.maxent.classifier import Classifier

        corpus = Corpus.build("Texts", text, Split(min_count=1))
        labels, classes = np.unique(text.written.labels, return_inverse=True)
        documents = np.split(corpus.train, text.document_starts[1:])
        counts = word_counts(documents, len(corpus.vocabulary))
        idf = 1 + np.log((1 + len(documents)) / (1 + (counts > 0).sum(axis=0)))
        features = word_features(counts, idf)
        maxent = Classifier.fit(
            features, classes, len(labels), MaxentOptimiser(l2=l2, tolerance=1e-5), monitor.part(0, 0.6)
        )
        models: list[Model] = []
        for i in range(len(labels)):
            monitor.progress(0.6 + 0.4 * i / len(labels), "Training a language model for each class")
            own = np.concatenate([documents[n] for n in np.flatnonzero(classes == i)])
            models.append(smoothed(replace(corpus, train=own, shared={}), "witten-bell", order))
        priors = np.log2(np.bincount(classes) / len(classes))
        return cls(labels.tolist(), corpus.vocabulary, idf, maxent.weights, priors, models)

    def log_probs(self, text: Text) -> dict[str, Floats]:
        """log₂ P(class | document) by each of `METHODS`: documents × classes."""
        ids = self.vocabulary.encode(text)
        documents = np.split(ids, text.document_starts[1:])
        maxent = (
            word_features(word_counts(documents, len(self.vocabulary)), self.idf) @ self.weights / np.log(2)
        )
        owners = np.repeat(np.arange(len(documents)), list(map(len, documents)))
        # A word that no class has seen says nothing, though smoothing would give it to the smallest.
        known = (np.where(ids == UNK, 0, model.log_probs(ids)) for model in self.models)
        bayes = self.priors + np.column_stack([np.bincount(owners, logs, len(documents)) for logs in known])
        joint = zip(METHODS, (maxent, bayes), strict=True)
        return {name: scores - np.logaddexp2.reduce(scores, axis=1, keepdims=True) for name, scores in joint}

    def classify(self, string: str) -> dict[str, Floats]:
        """P(class | one typed text) by each of `METHODS`."""
        if not len((text := tokenize(string, self.vocabulary.reading)).tokens):
            raise UserError("The text has no words.")
        return {name: np.exp2(logs[0]) for name, logs in self.log_probs(text).items()}

    def heaviest(self, label: int, top: int) -> list[tuple[str, float]]:
        """The words whose weight for a class lies furthest above their mean weight for the others."""
        margins = self.weights[:, label] - np.delete(self.weights, label, axis=1).mean(axis=1)
        best = likeliest(margins, top, np.arange(len(SYMBOLS), len(margins)))
        return list(zip(self.vocabulary.decode(best), margins[best].tolist(), strict=True))

    def state(self) -> Record:
        kept = {"labels": self.labels, "idf": self.idf, "weights": self.weights, "priors": self.priors}
        return kept | {
            "vocabulary": self.vocabulary.state(),
            "models": [each.record() for each in self.models],
        }

    @classmethod
    def restore(cls, state: Record) -> Self:
        vocabulary = Vocabulary.restore(state["vocabulary"])
        models = [registry.restore(record, vocabulary) for record in state["models"]]
        return cls(state["labels"], vocabulary, state["idf"], state["weights"], state["priors"], models)
