"""A model that another toolkit trained."""

from typing import Any, Self

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.models.base import Estimate
from lmexplorer.models.ngram.model import NgramModel
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary


class ImportedModel(NgramModel):
    name = "arpa"
    title = "Imported ARPA model"
    summary = "Probabilities and back-off weights read from an ARPA file, without the counts behind them."
    settings_type = Settings

    def __init__(self, vocabulary: Vocabulary, table: BackoffTable) -> None:
        self.vocabulary, self.settings, self.trie, self.table = vocabulary, Settings(), table.trie, table

    @classmethod
    def fit(cls, corpus: Corpus, settings: Any, monitor: Monitor) -> Self:
        raise UserError("An ARPA model is read from a file, and cannot be trained.")

    @classmethod
    def estimate(cls, corpus: Corpus, settings: Any) -> Estimate:
        return Estimate(0, 0)

    def state(self) -> Record:
        return {"table": self.backoff_form().state()}

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: Any, state: Record) -> Self:
        return cls(vocabulary, BackoffTable.restore(state["table"]))
