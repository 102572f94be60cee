"""The base of the neural models: a network, and training it from scratch or from a checkpoint."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Self, TypeVar

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.neural.settings import NetworkSettings
from lmexplorer.models.neural.softmax_network import SoftmaxNetwork
from lmexplorer.models.neural.training import train, with_exact_curve
from lmexplorer.models.scoring.seen_text import remembers_dev
from lmexplorer.text.corpus import Corpus

S = TypeVar("S", bound=NetworkSettings)


class NeuralModel(SoftmaxNetwork[S]):
    """A subclass declares its weights and its forward pass: see `SoftmaxNetwork`."""

    resumable = True

    @classmethod
    def fit(cls, corpus: Corpus, settings: S, monitor: Monitor) -> Self:
        start = cls.untrained(corpus.vocabulary, settings, cls.hyperparameters(corpus, settings))
        return cls.fit_from([start], corpus, settings, monitor)

    @classmethod
    def fit_from(cls, sources: Sequence[Model], corpus: Corpus, settings: S, monitor: Monitor) -> Self:
        start = sources[0]
        if len(sources) != 1 or not isinstance(start, cls):
            raise UserError(f"Training can only go on from one {cls.title} model.")
        if not start.vocabulary.comparable(corpus.vocabulary):
            raise UserError("Training cannot go on, because the corpus now has a different vocabulary.")
        if not start.has_shape_for(corpus, settings):
            raise UserError("Training cannot go on with a network of a different shape: train a new model.")
        same_corpus = start.training.corpus == corpus.describe()
        corpus = corpus.with_dev(monitor)
        if remembers_dev(start, corpus):
            raise UserError(
                "Training cannot go on here, because the model has already learned part of this dev text. "
                "Use the split that it was trained on, or train a new model."
            )
        if not same_corpus:  # the curve so far was measured on another text
            start = copy.copy(start)
            start.training = replace(start.training, curve=())
        return train(start, corpus, settings, monitor)

    def measured_on_whole_dev(self, corpus: Corpus, monitor: Monitor) -> Self:
        return with_exact_curve(self, corpus.dev)

    def has_shape_for(self, corpus: Corpus, settings: S) -> bool:
        """Whether the settings describe this network. A size or depth on auto stays as it is."""
        size, layers = self.embeddings.shape[1], len(self.layer_names)
        if (settings.vector_size or size, settings.layers or layers) != (size, layers):
            return False
        wanted = self.shapes(
            settings, replace(self.hyperparameters(corpus, settings), size=size, layers=layers)
        )
        return all(name in self.weights and self.weights[name].shape == wanted[name] for name in wanted)
