"""A row of suggestions."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from lmexplorer.core import formats
from lmexplorer.gui import theme
from lmexplorer.gui.widgets.parts import named, row
from lmexplorer.topics.keyboard.state import SUGGESTIONS
from lmexplorer.topics.keyboard.typist import Suggestion
from lmexplorer.topics.named_model import NamedModel

_Align = Qt.AlignmentFlag


class Chip(QAbstractButton):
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


class Strip(QWidget):
    taken = Signal(object)
    asked = Signal(object, object)
    """The model and the suggestion whose working is wanted."""

    def __init__(self, numbered: bool) -> None:
        super().__init__()
        self.named_model: NamedModel | None = None
        self.suggestions: Sequence[Suggestion] = ()
        self.chips = [Chip(str(n + 1) * numbered) for n in range(SUGGESTIONS)]
        self.setLayout(row(*self.chips, spacing=theme.TIGHT))
        for n, chip in enumerate(self.chips):
            chip.clicked.connect(lambda _=False, n=n: self.take(n))
            chip.customContextMenuRequested.connect(lambda _, n=n: self.ask(n))

    def offer(self, named_model: NamedModel | None, suggestions: Sequence[Suggestion] = ()) -> None:
        self.named_model, self.suggestions = named_model, suggestions
        for n, chip in enumerate(self.chips):
            chip.word = chip.probability = about = ""
            if named_model and n < len(suggestions):
                chip.word, chip.model_style = suggestions[n].text, named_model.style
                chip.probability = formats.probability(suggestions[n].probability)
                keys = f", or press {'Tab or ' * (n == 0)}Alt+{chip.number}" * bool(chip.number)
                about = f"{named_model.label}: {chip.word}, {chip.probability}\n"
                about += f"Click to take it{keys}.\nRight-click to see why."
            named(chip, chip.word or "No suggestion", about)
            chip.update()

    def take(self, n: int) -> bool:
        if offered := n < len(self.suggestions):
            self.taken.emit(self.suggestions[n].text)
        return offered

    def ask(self, n: int) -> None:
        if n < len(self.suggestions):
            self.asked.emit(self.named_model, self.suggestions[n])
