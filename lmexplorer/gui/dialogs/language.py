"""Choosing the language that a text is read in."""

from PySide6.QtWidgets import QComboBox

from lmexplorer.core.settings import AUTO
from lmexplorer.gui.widgets.parts import named
from lmexplorer.text import languages

_HELP = "Whose rules find sentence ends, elisions and small letters. Auto finds it from the text."


class LanguageChoice(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        named(self, "Language", _HELP)
        self.addItem(AUTO, None)
        for code in sorted(
            languages.NAMES, key=lambda code: (code == languages.OTHER, languages.NAMES[code])
        ):
            self.addItem(languages.NAMES[code], code)
        self._is_chosen = False
        self.activated.connect(self._choose)

    def code(self) -> str | None:
        code: str | None = self.currentData()
        return code

    def set_code(self, code: str | None) -> None:
        self.setCurrentIndex(self.findData(code) if code else 0)

    def forget_guess(self) -> None:
        """The language of one text says nothing of the next, unless the user has just chosen it."""
        if not self._is_chosen:
            self.set_code(None)

    def _choose(self) -> None:
        self._is_chosen = True
