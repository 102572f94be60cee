"""Choosing among the registered methods, on the shelf or not."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from PySide6.QtWidgets import QComboBox, QMenu, QPushButton

from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.widgets.parts import named, tip
from lmexplorer.models.registry import model_type
from lmexplorer.project.project import Project
from lmexplorer.topics.smoothing.methods import smoothers


class MethodsButton(QPushButton):
    """Ticks several methods, and keeps their names in the page's state under "methods"."""

    def __init__(self, page: BasePage[Any], usual: Sequence[str], scores: bool = True) -> None:
        super().__init__("Methods")
        self.setToolTip(tip("Which methods to compare. They need not be on the shelf."))
        self._page, self._usual = page, usual
        self._kinds = {name: kind for name, kind in smoothers().items() if scores or kind.normalised}
        menu = QMenu(self, toolTipsVisible=True)
        for name, kind in self._kinds.items():
            action = menu.addAction(kind.title)
            action.setCheckable(True)
            action.setToolTip(tip(kind.summary))
            action.triggered.connect(lambda _, name=name: self._toggle(name))
        menu.aboutToShow.connect(self._tick)
        self.setMenu(menu)

    def chosen(self) -> list[str]:
        return [name for name in self._kinds if name in self._page.state.get("methods", self._usual)]

    def _tick(self) -> None:
        for name, action in zip(self._kinds, self.menu().actions(), strict=True):
            action.setChecked(name in self.chosen())

    def _toggle(self, name: str) -> None:
        self._page.state["methods"] = sorted({*self.chosen()} ^ {name})
        self._page.invalidate()


class MethodPicker(QComboBox):
    """Picks one method, and keeps its name in the page's state under "method"."""

    def __init__(self, page: BasePage[Any], names: Iterable[str], usual: str) -> None:
        super().__init__()
        named(self, "Method", "The smoothing method.")
        self._page, self._usual = page, usual
        for name in names:
            self.addItem(model_type(name).title, name)
        self.setMinimumWidth(130)
        self.activated.connect(self._picked)

    def restore(self) -> None:
        self.setCurrentIndex(max(self.findData(self._page.state.get("method", self._usual)), 0))

    def _picked(self) -> None:
        self._page.state["method"] = self.currentData()
        self._page.invalidate()


def styles_for(project: Project, names: Iterable[str], order: int) -> dict[str, int]:
    """A method that is on the shelf at this order has its colour. The others get colours that are free."""
    shelved = {e.name: e.style for e in reversed(project.entries) if getattr(e.settings, "order", 0) == order}
    free = (style for style in count() if all(entry.style != style for entry in project.entries))
    return {name: shelved[name] if name in shelved else next(free) for name in names}
