"""Restoring each corpus, vocabulary and model of a file once, so that the steps of a lesson share them."""

from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary


class RestoredPieces:
    """Records are told apart by identity, so they must outlive this."""

    def __init__(self) -> None:
        self._corpora: dict[int, Corpus] = {}
        self._vocabularies: dict[int, Vocabulary] = {}
        self._models: dict[tuple[int, Vocabulary], Model] = {}

    def corpus(self, record: Record) -> Corpus:
        if id(record) not in self._corpora:
            self._corpora[id(record)] = Corpus.restore(record)
            self._corpora[id(record)].work_ahead()
        return self._corpora[id(record)]

    def vocabulary(self, record: Record) -> Vocabulary:
        if id(record) not in self._vocabularies:
            self._vocabularies[id(record)] = Vocabulary.restore(record)
        return self._vocabularies[id(record)]

    def model(self, record: Record, vocabulary: Vocabulary) -> Model:
        if (key := (id(record), vocabulary)) not in self._models:
            self._models[key] = registry.restore(record, vocabulary)
        return self._models[key]
