"""The passage around a clicked line, which can be selected and copied."""

from html import escape

from PySide6.QtWidgets import QTextEdit

from lmexplorer.gui import theme
from lmexplorer.gui.widgets.parts import named
from lmexplorer.text.concordance import Place

_LINES = 6


class PassagePane(QTextEdit):
    """Out of sight until it has something to show."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        named(self, "Passage", "The text around the line that was clicked.")
        self.hide()

    def show_place(self, place: Place) -> None:
        palette = theme.palette()
        before, own, after = map(escape, place.passage())
        shade = palette.tint(palette.highlight, 0.3)
        self.setHtml(
            f'<div style="color: {palette.muted}">{escape(place.describe())}</div>'
            f'<div>{before}<a name="own"><b style="background: {shade}">{own}</b></a>{after}</div>'
        )
        self.setFixedHeight(_LINES * self.fontMetrics().lineSpacing() + 14)
        self.show()
        self.scrollToAnchor("own")
        bar = self.verticalScrollBar()
        if bar.value() < bar.maximum():
            bar.setValue(bar.value() - 2 * self.fontMetrics().lineSpacing())
