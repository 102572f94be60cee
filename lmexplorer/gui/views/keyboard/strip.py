"""A row of suggestions."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from lmexplorer.core import formats
from lmexplorer.gui import theme
from lmexplorer.gui.views.keyboard.keys import modifier_name
from lmexplorer.gui.widgets.parts import named, row
from lmexplorer.topics.keyboard.state import SUGGESTIONS
from lmexplorer.topics.keyboard.suggester import Suggestion
from lmexplorer.topics.named_model import NamedModel

_Align = Qt.AlignmentFlag


class SuggestionButton(QAbstractButton):
    """One suggestion. It paints itself, so a new word never moves anything else."""

    def __init__(self, shortcut: str) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.number, self.word, self.probability, self.model_style = shortcut, "", "", 0

    def sizeHint(self) -> QSize:
        return QSize(60, self.fontMetrics().height() + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, colours, metrics = QPainter(self), theme.palette(), self.fontMetrics()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        colour = theme.colour(self.model_style)
        colour.setAlphaF(0.04 if not self.word else 0.26 if self.underMouse() else 0.12)
        painter.setBrush(colour)
        painter.drawRoundedRect(QRectF(self.rect()), 5, 5)
        if not self.word:
            return
        box, gap = self.rect().adjusted(8, 0, -8, 0), metrics.horizontalAdvance("0 ") + 2
        painter.setPen(QColor(colours.muted))
        painter.drawText(box, _Align.AlignVCenter, self.number)
        box.setLeft(box.left() + gap)
        if metrics.horizontalAdvance(f"{self.word} {self.probability}") <= box.width():
            painter.drawText(box, _Align.AlignVCenter | _Align.AlignRight, self.probability)
        painter.setPen(QColor(colours.ink))
        painter.drawText(
            box, _Align.AlignVCenter, metrics.elidedText(self.word, Qt.TextElideMode.ElideLeft, box.width())
        )


class SuggestionStrip(QWidget):
    taken = Signal(object)
    asked = Signal(object, object)
    """The model and the suggestion whose working is wanted."""

    def __init__(self, numbered: bool) -> None:
        super().__init__()
        self.named_model: NamedModel | None = None
        self.suggestions: Sequence[Suggestion] = ()
        self.buttons = [SuggestionButton(str(n + 1) if numbered else "") for n in range(SUGGESTIONS)]
        self.setLayout(row(*self.buttons, spacing=theme.TIGHT))
        for n, button in enumerate(self.buttons):
            button.clicked.connect(lambda _=False, n=n: self.take(n))
            button.customContextMenuRequested.connect(lambda _, n=n: self.ask(n))

    def offer(self, named_model: NamedModel | None, suggestions: Sequence[Suggestion] = ()) -> None:
        self.named_model, self.suggestions = named_model, suggestions
        for n, button in enumerate(self.buttons):
            button.word = button.probability = about = ""
            if named_model and n < len(suggestions):
                button.word, button.model_style = suggestions[n].text, named_model.style
                button.probability = formats.probability(suggestions[n].probability)
                keys = ""
                if button.number:
                    keys = f", or press {'Tab or ' if n == 0 else ''}{modifier_name()}+{button.number}"
                about = f"{named_model.label}: {button.word}, {button.probability}\n"
                about += f"Click to take it{keys}.\nRight-click to see why."
            named(button, button.word or "No suggestion", about)
            button.update()

    def take(self, n: int) -> bool:
        if offered := n < len(self.suggestions):
            self.taken.emit(self.suggestions[n].text)
        return offered

    def ask(self, n: int) -> None:
        if n < len(self.suggestions):
            self.asked.emit(self.named_model, self.suggestions[n])
