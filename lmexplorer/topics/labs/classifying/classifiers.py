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
from lmexplorer.text.text import END, SYMBOLS, UNK, Document, Text
from lmexplorer.text.tokenize import tokenize_with
from lmexplorer.text.vocabulary import Vocabulary
from lmexplorer.topics.labs.classifying.priors import read_prior
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from lmexplorer.topics.smoothing.methods import smoothed

MAXENT, BAYES = METHODS = ("Maxent", "Language models")
_BIAS = 0.1
"""The value of the feature that every text has."""


def word_counts(ids: Ints, owners: Ints, shape: tuple[int, int]) -> Any:
    """Documents × words, sparse."""
    from scipy import sparse

    words = ids >= len(SYMBOLS)
    return sparse.csr_array((np.ones(words.sum()), (owners[words], ids[words])), shape)


def word_features(counts: Any, idf: Floats) -> Any:
    """ln(1 + count) × idf, with each row of length 1. The column of `END` is the bias."""
    from scipy import sparse

    values, rows = counts.log1p() * idf, np.arange(counts.shape[0])
    lengths = np.sqrt((values * values).sum(axis=1)).clip(min=1e-9)
    bias = sparse.csr_array((np.full(len(rows), _BIAS), (rows, np.full(len(rows), END))), counts.shape)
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
    def fit(cls, text: Text, settings: ClassifyingSettings, monitor: Monitor = SILENT) -> Self:
        """The classes are the labels of the text's documents, in the order in which they first come."""
        from lmexplorer.models.maxent.classifier import Classifier

        corpus = Corpus.build("Texts", text, Split(min_count=1))
        labels = list(dict.fromkeys(text.written.labels))
        classes = np.array([labels.index(label) for label in text.written.labels])
        shares = np.bincount(classes) / len(classes)
        prior = read_prior(settings.prior, labels, shares)
        owners = np.repeat(np.arange(len(classes)), np.diff(text.document_starts, append=len(text.tokens)))
        counts = word_counts(corpus.train, owners, (len(classes), len(corpus.vocabulary)))
        idf = 1 + np.log((1 + len(classes)) / (1 + (counts > 0).sum(axis=0)))
        features = word_features(counts, idf)
        optimiser = MaxentOptimiser(l2=settings.l2, tolerance=1e-5)
        weights = Classifier.fit(features, classes, len(labels), optimiser, monitor.part(0, 0.6)).weights
        # Maxent has learned the classes' shares as its prior. This puts the chosen one in their place.
        weights[END] += np.log(prior / shares) / _BIAS
        models: list[Model] = []
        for i in range(len(labels)):
            monitor.progress(0.6 + 0.4 * i / len(labels), "Training a language model for each class")
            own = replace(corpus, train=corpus.train[classes[owners] == i], shared={})
            models.append(
                smoothed(own, settings.smoother, settings.ngram_order, SILENT, **settings.smoother_settings)
            )
        return cls(labels, corpus.vocabulary, idf, weights, np.log2(prior), models)

    def tokenize(self, documents: Sequence[Document]) -> Text:
        return tokenize_with(documents, self.vocabulary.tokenizer)

    def typed(self, string: str) -> Text:
        if not len((text := self.tokenize([Document("", string)])).tokens):
            raise UserError("The text has no words.")
        return text

    def token_log_probs(self, ids: Ints, label: int) -> Floats:
        """log₂ P(token | its history, class)."""
        # A word that no class has seen says nothing, though smoothing would give it to the smallest.
        return np.where(ids == UNK, 0, self.models[label].log_probs(ids))

    def log_probs(self, text: Text) -> dict[str, Floats]:
        """log₂ P(class | document) by each of `METHODS`: documents × classes."""
        lengths = np.diff(text.document_starts, append=len(text.tokens))
        owners = np.repeat(np.arange(len(lengths)), lengths)
        return self.posteriors(self.vocabulary.encode(text), owners, len(lengths))

    def posteriors(self, ids: Ints, owners: Ints, documents: int) -> dict[str, Floats]:
        """`log_probs` of ids, of which `owners` has each one's document."""
        counts = word_counts(ids, owners, (documents, len(self.vocabulary)))
        maxent = word_features(counts, self.idf) @ self.weights / np.log(2)
        likelihoods = [
            np.bincount(owners, self.token_log_probs(ids, label), documents)
            for label in range(len(self.labels))
        ]
        joint = {MAXENT: maxent, BAYES: self.priors + np.column_stack(likelihoods)}
        return {
            name: scores - np.logaddexp2.reduce(scores, axis=1, keepdims=True)
            for name, scores in joint.items()
        }

    def classify(self, string: str) -> dict[str, Floats]:
        """P(class | one typed text) by each of `METHODS`."""
        return {name: np.exp2(logs[0]) for name, logs in self.log_probs(self.typed(string)).items()}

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
