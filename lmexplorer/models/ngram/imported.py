"""A model that another toolkit trained."""

from typing import Self

from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.models.ngram.model import NgramModel
from lmexplorer.models.ngram.table import BackoffTable
from lmexplorer.text.vocabulary import Vocabulary


class ImportedModel(NgramModel[Settings]):
    name = "arpa"
    title = "Imported ARPA model"
    summary = "Probabilities and back-off weights read from an ARPA file, without the counts behind them."
    settings_type = Settings

    def __init__(self, vocabulary: Vocabulary, table: BackoffTable) -> None:
        self.vocabulary, self.settings, self.trie, self.table = vocabulary, Settings(), table.trie, table

    def state(self) -> Record:
        return {"table": self.backoff_form().state()}

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: Settings, state: Record) -> Self:
        return cls(vocabulary, BackoffTable.restore(state["table"]))
