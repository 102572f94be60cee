"""A row of joined buttons, of which one is down."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabBar

_STYLE = """
QTabBar::tab { border: 1px solid transparent; border-radius: 5px; padding: 3px 9px; margin-right: 2px; }
QTabBar::tab:selected { background: palette(highlight); }
QTabBar::tab:selected:focus { border-color: palette(link); }
"""


class Segments(QTabBar):
    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(expanding=False, drawBase=False)
        self.setAccessibleName(name)
        self.setStyleSheet(_STYLE)
        self.currentChanged.connect(self.chosen)

    def offer(self, choices: Sequence[tuple[str, str]], current: int = 0) -> None:
        """Each choice is a title and a tooltip. A single choice is not shown."""
        self.blockSignals(True)
        if [title for title, _ in choices] != [self.tabText(i) for i in range(self.count())]:
            while self.count():
                self.removeTab(0)
            for title, tooltip in choices:
                self.setTabToolTip(self.addTab(title), tooltip)
        self.setCurrentIndex(current)
        self.blockSignals(False)
        self.setVisible(len(choices) > 1)
