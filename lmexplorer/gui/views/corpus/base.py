"""What the pages of the Corpus tab share: a click on a word opens its concordance."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from lmexplorer.gui.views.page import BasePage, OptionsT
from lmexplorer.gui.widgets.segments import Segments
from lmexplorer.topics.corpus.concordance_figure import Search

_CONCORDANCE = "corpus/concordance"


class CorpusPage(BasePage[OptionsT]):
    uses_context = uses_models = False

    def clicked(self, key: object) -> None:
        if isinstance(key, Search):
            self.session.view_state(_CONCORDANCE)["asked"] = key.values()
            self.services.go.emit(_CONCORDANCE)
        else:
            super().clicked(key)


class SwitchedPage(CorpusPage[OptionsT]):
    """A page with several figures, and a row of buttons that chooses one."""

    views: ClassVar[Mapping[str, tuple[str, str]]]
    """The title and the tooltip of each figure, by the name under which the choice is saved."""

    def build(self) -> None:
        self.switch = Segments("Show")
        self.switch.chosen.connect(self._switched)
        self.controls.insertWidget(0, self.switch)

    def restore(self) -> None:
        self.switch.offer(list(self.views.values()), list(self.views).index(self.shown))
        self.bar.show_only(self.options_in_sight())

    def options_in_sight(self) -> Collection[str]:
        """Those that bear on the chosen figure."""
        return self.options_type.fields()

    @property
    def shown(self) -> str:
        saved = str(self.state.get("show"))
        return saved if saved in self.views else next(iter(self.views))

    def switch_to(self, shown: str) -> None:
        self.switch.setCurrentIndex(list(self.views).index(shown) if shown else 0)

    def _switched(self, index: int) -> None:
        self.state["show"] = list(self.views)[index]
        self.bar.show_only(self.options_in_sight())
        self.invalidate()
