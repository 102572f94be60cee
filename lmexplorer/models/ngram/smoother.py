"""The base of every smoothing method. A new method needs its settings and its `formula`."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.models.base import Estimate
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.model import NgramModel
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class NgramSettings(Settings):
    order: int = setting(3, "The n of the n-gram: a word is predicted from n − 1 before it.", low=1, high=10)


class Smoother(NgramModel):
    settings_type = NgramSettings

    def __init__(self, vocabulary: Vocabulary, settings: Any, trie: Trie, parameters: Any = None) -> None:
        self.vocabulary, self.settings, self.trie, self.parameters = vocabulary, settings, trie, parameters

    @abstractmethod
    def formula(self, at: Evidence, lower: Value) -> Value:
        """P(w | h)"""

    def learn(self, monitor: Monitor) -> Any:
        return None

    def counts(self, n: int) -> Ints | None:
        return self.trie[n].counts

    def probability(self, at: Evidence, lower: Value) -> Value:
        return self.formula(at, lower)

    @classmethod
    def fit(cls, corpus: Corpus, settings: Any, monitor: Monitor = SILENT) -> Self:
        model = cls(corpus.vocabulary, settings, counts_of(corpus, settings.order, monitor))
        model.parameters = model.learn(monitor)
        return model

    @classmethod
    def estimate(cls, corpus: Corpus, settings: Any) -> Estimate:
        return Estimate(len(corpus.train) * settings.order * 5e-8, len(corpus.train) * settings.order * 12)

    def state(self) -> Record:
        return {"trie": self.trie.state(), "parameters": self.parameters}

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: Any, state: Record) -> Self:
        return cls(vocabulary, settings, Trie.restore(state["trie"]), state["parameters"])
