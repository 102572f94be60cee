"""What stands in the place of a figure: a sentence, with a progress bar or buttons."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from lmexplorer.gui import theme
from lmexplorer.gui.widgets.parts import label


class FigureNotice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.label, self.bar, self.button = label(quiet=True, wrap=True), QProgressBar(), QPushButton()
        self.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bar.setFixedWidth(220)
        self.button.setProperty("role", "primary")
        self.button.clicked.connect(self._act)
        self.other_button = QPushButton()
        self.other_button.clicked.connect(lambda: self._on_other_click())
        layout = QVBoxLayout(self)
        layout.setSpacing(theme.MARGIN)
        layout.addStretch()
        layout.addWidget(self.label)
        for widget in (self.bar, self.button, self.other_button):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()
        self.say("Nothing to show yet.", None, None)

    def say(self, text: str, button_text: str | None, on_click: Callable[[], object] | None) -> None:
        self._on_click = on_click
        self.label.setText(text)
        self.button.setText((button_text or "").replace("&", "&&"))
        self.button.setVisible(bool(button_text))
        self.bar.hide()
        self.other_button.hide()

    def offer_too(self, button_text: str, on_click: Callable[[], object]) -> None:
        self._on_other_click = on_click
        self.other_button.setText(button_text)
        self.other_button.show()

    def _act(self) -> None:
        if self._on_click:
            self._on_click()
