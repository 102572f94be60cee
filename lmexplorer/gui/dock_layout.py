"""Sharing the window's room among its docks, as they come and go and as the type changes its size."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow
from shiboken6 import isValid

from lmexplorer.gui import theme
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.preferences import preferences
from lmexplorer.gui.services import Services
from lmexplorer.gui.typing_dock import TypingDockRule

_SIZE = (1366, 740)
_LETTERS_FOR_THREE_COLUMNS = 150
_LINES_FOR_TYPING_PANE = 34


class DockLayout(QObject):
    def __init__(
        self,
        window: QMainWindow,
        services: Services,
        sidebar: QDockWidget,
        typing: QDockWidget,
        passing: Sequence[QDockWidget],
        editor: QDockWidget,
    ) -> None:
        """The `passing` docks and the lesson's `editor` open at the right. A reset closes only the former."""
        super().__init__(window)
        self._window, self._services = window, services
        self._sidebar, self._typing, self._passing, self._editor = sidebar, typing, passing, editor
        self.typing_rule = TypingDockRule(typing)
        self._before_lesson: QByteArray | None = None
        self._large = theme.is_large()
        self._sidebar_gave_way = False
        self._sidebar_width_before = 0
        """What it was before a dock opened at the right."""

    @property
    def in_lesson(self) -> bool:
        return self._before_lesson is not None

    def restore(self) -> None:
        """Arrange the window as it was last closed, and keep it arranged from now on."""
        window = self._window
        self.reset()
        for name, restore in (("geometry", window.restoreGeometry), ("layout", window.restoreState)):
            if isinstance(saved := preferences().value(name), QByteArray):
                restore(saved)
        for dock in (*self._passing, self._editor):
            dock.hide()
        for dock in (*self._passing, self._editor):
            dock.visibilityChanged.connect(self._arrange_columns)
        theme.notifier().changed.connect(self._arrange_for_type_size)

    def save(self) -> None:
        preferences().setValue("geometry", self._window.saveGeometry())
        preferences().setValue("layout", self._before_lesson or self._window.saveState())
        self.typing_rule.save()

    def reset(self) -> None:
        window = self._window
        for dock in window.findChildren(QDockWidget):
            dock.setFloating(False)
            window.addDockWidget(dock.property("home"), dock)
        self._sidebar.show()
        self.typing_rule.reset()
        for dock in self._passing:
            dock.hide()
        window.resize(*_SIZE)
        self._fit_sidebar()
        if pane := self._typing.widget():
            window.resizeDocks([self._typing], [pane.sizeHint().height()], Qt.Orientation.Vertical)

    def begin_lesson(self) -> None:
        self._before_lesson = self._window.saveState()
        self.typing_rule.give_way(True)
        self._sidebar.show()
        self._fit_sidebar()

    def end_lesson(self) -> None:
        assert self._before_lesson is not None
        is_editing = not self._editor.isHidden()
        self._window.restoreState(self._before_lesson)
        self._editor.setVisible(is_editing)
        self._before_lesson = None
        self.typing_rule.give_way(self._is_short())

    def open_at_right(self, dock: QDockWidget, share: float) -> None:
        """They take turns in one column, since half of it is too little. `share` is of the window's width."""
        others = self._docks_at_right()
        if not others:
            self._sidebar_width_before = self._sidebar.width()
        elif not dock.isFloating():
            self._window.tabifyDockWidget(others[0], dock)
        if not dock.isFloating():
            self._make_room_for([dock])  # first, or Qt would widen the window to hold all three
        dock.show()
        if not others:
            self._set_width(dock, int(self._window.width() * share))

    def _docks_at_right(self) -> list[QDockWidget]:
        return [dock for dock in (*self._passing, self._editor) if not (dock.isHidden() or dock.isFloating())]

    def _arrange_columns(self) -> None:
        if isValid(self._window):  # docks also hide as the window is destroyed
            self._make_room_for(self._docks_at_right())

    def _arrange_for_type_size(self) -> None:
        if self._large == theme.is_large():
            return
        self._large = theme.is_large()
        self._arrange_columns()
        self._fit_sidebar()
        if not self.in_lesson:
            short = self._is_short()
            self.typing_rule.give_way(short)
            remark = with_native_keys("Ctrl+T brings back the typing pane.") if short else ""
            self._services.status.emit(remark)

    def _is_short(self) -> bool:
        window = self._window
        return self._large and window.height() < _LINES_FOR_TYPING_PANE * window.fontMetrics().height()

    def _make_room_for(self, at_right: list[QDockWidget]) -> None:
        """Where three columns are too many, the one at the right takes the sidebar's room for a while."""
        window = self._window
        narrow = window.width() < _LETTERS_FOR_THREE_COLUMNS * window.fontMetrics().averageCharWidth()
        crowded = narrow and bool(at_right) and not self._services.session.in_lesson
        if crowded and not self._sidebar.isHidden():
            self._sidebar_gave_way = True
            self._sidebar.hide()
            title = at_right[0].windowTitle()
            self._services.status.emit(f"Close “{title}” to see the corpus and models again.")
        elif self._sidebar_gave_way and not crowded:
            self._sidebar_gave_way = False
            self._sidebar.show()
            window.statusBar().clearMessage()
        if not at_right and self._sidebar_width_before:
            # Beside a third column, a wide page pushes the sidebar in, and Qt would leave it so.
            self._set_width(self._sidebar, self._sidebar_width_before)
            self._sidebar_width_before = 0

    def _fit_sidebar(self) -> None:
        self._sidebar_width_before = 0
        if theme.is_large():
            letters = 34
        elif self.in_lesson:
            letters = 42
        else:
            letters = 38
        self._set_width(self._sidebar, self._window.fontMetrics().averageCharWidth() * letters)

    def _set_width(self, dock: QDockWidget, width: int) -> None:
        self._window.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
