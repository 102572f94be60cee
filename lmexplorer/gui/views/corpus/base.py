"""What the pages of the Corpus tab share: a click on a word opens its concordance."""

from typing import Any

from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.topics.corpus.concordance_figure import Search

_CONCORDANCE = "corpus/concordance"


class CorpusPage(BasePage[OptionsT]):
    uses_context = uses_models = False

    def clicked(self, key: Any) -> None:
        if isinstance(key, Search):
            self.session.view_state(_CONCORDANCE)["asked"] = key.values()
            self.services.go.emit(_CONCORDANCE)
        else:
            super().clicked(key)
