"""What a search can find in the menus."""

import re
from collections.abc import Iterator

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from lmexplorer.gui.views.tabs import TABS
from lmexplorer.manual.search import Searchable
from lmexplorer.manual.views import command_descriptions

COMMAND, LESSON, TAB = "Command", "Lesson", "Tab"
_LESSON_NUMBER = re.compile(r"\d+\. ")


def menu_text(action: QAction) -> str:
    """Without the mark of its Alt key."""
    return re.sub(r"&(.)", r"\1", action.text())


def menu_commands(
    menu: QMenu | QMenuBar, path: tuple[str, ...] = ()
) -> Iterator[tuple[QAction, tuple[str, ...]]]:
    """Every item, with the titles of the menus that lead to it."""
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()  # some menus are filled, and their items enabled, only then
    submenus = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from menu_commands(submenus[action], (*path, menu_text(action)))
        elif not action.isSeparator():
            yield action, path


def searchable_commands(bar: QMenuBar) -> list[Searchable[QAction]]:
    """Those that can be used just now."""
    found = []
    for action, path in menu_commands(bar):
        if not (action.isEnabled() and action.isVisible()):
            continue
        title = menu_text(action)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        does = command_descriptions().get(title.removesuffix("…"), "")
        summary = " · ".join(filter(None, [" ▸ ".join(path), keys, does]))
        if number := _LESSON_NUMBER.match(title):
            found.append(
                Searchable(action, LESSON, title[number.end() :], summary, (f"lesson {title}",), weight=0.9)
            )
        elif title in TABS.values():
            found.append(Searchable(action, TAB, title, summary, weight=0.8))
        else:
            words = (*re.split("[,:]", does), " ".join([*path[1:], title]))
            found.append(Searchable(action, COMMAND, title, summary, words, weight=1.1))
    return found
