"""Which keys take a suggestion. None of them may be a key that types a character."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from lmexplorer.topics.keyboard.state import SUGGESTIONS

_Modifier = Qt.KeyboardModifier


def modifier_name() -> str:
    """The key to hold with a suggestion's number. On a Mac, Option and a digit type signs such as @."""
    return "Control" if sys.platform == "darwin" else "Alt"


def holds_only(event: QKeyEvent, modifier: Qt.KeyboardModifier, perhaps: Qt.KeyboardModifier) -> bool:
    # Not a mask: in PySide6 6.9, `~` of one modifier drops all the others too.
    return event.modifiers() in (modifier, modifier | perhaps)


def chosen_suggestion(event: QKeyEvent) -> int | None:
    """The index of the suggestion that a key asks for, if it asks for one."""
    # Qt calls a Mac's Control key Meta. French keyboards need Shift for a digit.
    modifier = _Modifier.MetaModifier if sys.platform == "darwin" else _Modifier.AltModifier
    index = event.key() - Qt.Key.Key_1
    if not holds_only(event, modifier, perhaps=_Modifier.ShiftModifier) or not 0 <= index < SUGGESTIONS:
        return None
    if types_character(event) and event.text() != str(index + 1):
        return None
    return index


def types_character(event: QKeyEvent) -> bool:
    """Whether a key enters text. Windows reports AltGr as Ctrl and Alt together, which is no command."""
    modifiers = event.modifiers()
    if modifiers & _Modifier.ControlModifier and not modifiers & _Modifier.AltModifier:
        return False
    return bool(event.text()) and event.text().replace("\r", " ").isprintable()
