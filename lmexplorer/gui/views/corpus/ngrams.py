"""The n-grams of the training text, and the collocations of a word."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, ClassVar

from lmexplorer.figures.spec import Table
from lmexplorer.gui.views.corpus.base import SwitchedPage
from lmexplorer.topics.corpus.collocations import CollocationOptions, collocations_table
from lmexplorer.topics.corpus.concordance_figure import Search
from lmexplorer.topics.corpus.ngrams_figure import NgramOptions, ngrams


@dataclass(frozen=True)
class NgramsPageOptions(CollocationOptions, NgramOptions):
    """One search serves both tables."""


class NgramsPage(SwitchedPage[NgramsPageOptions]):
    name = "corpus/ngrams"
    title = "N-grams"
    views: ClassVar = {
        "ngrams": ("Counts", "Every n-gram of the training text, to search and sort."),
        "collocations": ("Collocations", "The words that keep company with a word."),
    }

    def build(self) -> None:
        super().build()
        self.add_hint("Click a row for its lines.")

    def options_in_sight(self) -> Collection[str]:
        return CollocationOptions.fields() if self.shown == "collocations" else NgramOptions.fields()

    def refresh(self) -> None:
        if self.shown == "collocations":
            self.compute(collocations_table, self.corpus, self.options)
        else:
            self.compute(ngrams, self.corpus, self.options, then=self._show)

    def clicked(self, key: object) -> None:
        if isinstance(key, Search):
            self.services.concordance.emit(key)
        else:
            super().clicked(key)

    def _show(self, made: tuple[Table, dict[str, Any]]) -> None:
        self.canvas.show_figure(made[0])
        self.corpus.shared.update(made[1])
