"""What a model can do besides giving probabilities.

A page asks `isinstance(model, HasEmbeddings)` and never which model it has, so a new model appears on every
page whose capability it inherits. Three simpler ones are attributes of `Model`: `normalised`, `resumable`
and `members`.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model, S
from lmexplorer.models.explaining.working import Working

if TYPE_CHECKING:
    from lmexplorer.models.maxent.features import MaxentFeatures
    from lmexplorer.models.ngram.table import BackoffTable
    from lmexplorer.models.ngram.trie import Trie


class HasNgrams(Model[S]):
    """It is a finite Markov chain over listed n-grams, so it can be written as an ARPA file."""

    trie: Trie

    @property
    def order(self) -> int:
        return self.trie.order

    @property
    def window(self) -> int:
        return self.order - 1

    @abstractmethod
    def distribution_after(self, history: Sequence[int]) -> Floats:
        """P(w | history) for a literal history, which starts a sentence only if it begins with `START`."""

    @abstractmethod
    def working_after(self, history: Sequence[int], word: int) -> Working:
        """How P(word | history) comes about."""

    @abstractmethod
    def backoff_form(self, monitor: Monitor = SILENT, dtype: type[np.floating] = np.float64) -> BackoffTable:
        """The same model as a probability for each n-gram and a weight for each history."""


class HasFeatures(Model[S]):
    """A word's score is the sum of the weights of the features that fire for it."""

    features: MaxentFeatures
    weights: Floats
    expected: Floats
    """How often the model expects each feature to fire in its training text."""
    l2: float
    """The strength of the prior that pulled the weights towards zero."""


class HasEmbeddings(Model[S]):
    """It has a vector for each token."""

    @property
    @abstractmethod
    def embeddings(self) -> Floats:
        """(token id, dimension)"""


class HasInfluence(Model[S]):
    """It can tell what a prediction would be without one token of the context."""

    @abstractmethod
    def log_probs_without(self, context: Ints, word: int, last: int) -> Floats:
        """log₂ P(word | context) with each of the `last` tokens blanked in turn, the earliest first.

        The result is shorter than `last` if the model cannot see that far back.
        """


class HasHiddenStates(Model[S]):
    """It sums up a long context as one vector, which a hidden-state cache can compare with earlier ones."""

    @abstractmethod
    def hidden_states(self, ids: Ints) -> Iterator[Floats]:
        """The hidden vector before each token of a text, a stretch at a time."""

    @abstractmethod
    def recent_hidden_states(self, context: Ints, last: int) -> Floats:
        """The hidden vectors before each of the `last` tokens of the context, and then the one after it."""

    @abstractmethod
    def log_probs_after(self, hidden: Floats, targets: Ints) -> Floats:
        """log₂ P of each target, given the hidden vector before it."""


class HasInputs(Model[S]):
    """It reads a limited stretch of the context, and can say which."""

    @abstractmethod
    def last_inputs(self, context: Ints) -> Ints:
        """The ids that it reads to predict the token after the context.

        They are the end of the context. If they reach its beginning, a boundary symbol stands before it.
        """


class HasAttention(HasInputs[S]):
    """Each token that it reads shares out its attention among itself and the earlier ones."""

    @abstractmethod
    def attention(self, context: Ints) -> Floats:
        """(layer, head, query, key), over `last_inputs`. A query's row adds up to 1."""


class HasLayers(HasInputs[S]):
    """A prediction can be read from each of its layers as if that were the last: the logit lens."""

    @abstractmethod
    def layer_states(self, context: Ints) -> Floats:
        """(1 + layers, token, feature): after the embeddings and each layer, at each of `last_inputs`."""

    @abstractmethod
    def distributions_from(self, states: Floats) -> Floats:
        """From (state, feature) to (state, token id). The last layer's last state gives `distribution`."""
