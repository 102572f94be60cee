"""Where the typing pane is on show: under Next word, and on other tabs only if it is asked for."""

from PySide6.QtWidgets import QDockWidget

from lmexplorer.gui.preferences import preferences

_USUAL = {"typing_under_next_word": "yes", "typing_elsewhere": ""}


class TypingDockRule:
    def __init__(self, dock: QDockWidget) -> None:
        self._dock = dock
        self._wanted = {place: bool(preferences().value(place, usual)) for place, usual in _USUAL.items()}
        self._place = "typing_under_next_word"
        self._room_is_short = False
        dock.toggleViewAction().triggered.connect(self.want)

    def turn_to(self, page: str) -> None:
        self._place = "typing_under_next_word" if page.startswith("next-word/") else "typing_elsewhere"
        self._apply()

    def want(self, shown: bool) -> None:
        """The user's choice, for the tab in sight and those like it. It outweighs a lack of room."""
        self._wanted[self._place], self._room_is_short = shown, False
        self._apply()

    def give_way(self, room_is_short: bool) -> None:
        self._room_is_short = room_is_short
        self._apply()

    def reset(self) -> None:
        self._wanted = {place: bool(usual) for place, usual in _USUAL.items()}
        self.give_way(False)

    def save(self) -> None:
        for place, shown in self._wanted.items():
            preferences().setValue(place, "yes" if shown else "")

    def _apply(self) -> None:
        self._dock.setVisible(self._wanted[self._place] and not self._room_is_short)
