"""Working the real window by clicks and keys."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QListView,
    QMenu,
)

from lmexplorer.gui.views.tabs import TABS, pages_of, views_of
from lmexplorer.gui.window import Window
from lmexplorer.models.registry import model_type
from lmexplorer.project.session import Session

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, pool):
        self.pool, self.session, self.crashes = pool, Session(pool), []
        pool.crashed.connect(lambda _, details: self.crashes.append(details))
        self.window = Window(self.session)
        self.window.show()

    @property
    def page(self):
        return self.window.tabs.page

    @property
    def figure(self):
        """The page's main figure, once it is drawn."""
        self.settle()
        assert self.page.canvas.figure(), self.page.canvas.message()
        return self.page.canvas.figure()

    def check_picture(self):
        """Fail unless the page has drawn its figure. One that offers to run an experiment runs it first."""
        self.settle()
        page = self.page
        if any(each.isVisible() and each.text() == "Find out" for each in page.findChildren(QAbstractButton)):
            self.press("Find out", page)
        self.wait(lambda: page.canvas.figure() or not page.canvas.message().endswith("…"))
        self.settle()
        assert not page.problem, f"{page.name}: {page.problem}"
        assert page.canvas.figure(), f"{page.name}: {page.canvas.message()}"
        assert colours_in(page.canvas) > 20, page.name

    def wait(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            QTest.qWait(5)

    def settle(self):
        """Wait until no job is left and no page is about to start one."""
        for _ in range(3):
            QTest.qWait(5)
            self.wait(lambda: not self.pool.busy)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def use(self, corpus, *models, context=""):
        """Set up without the dialogs. Each model is a name, or a name and a dictionary of settings."""
        self.session.corpora.replace(corpus)
        self.session.set_context(context)
        for model in models:
            name, settings = (model, {}) if isinstance(model, str) else model
            self.session.shelf.add(name, model_type(name).settings_type.parse(settings))
        self.settle()

    def open_count_table(self, path, verdict):
        """Through the dialog, once it has said this of the file."""
        self.choose("Models", "Type or open a count table")
        dialog = self.dialog()
        self.press("Open a file…")
        self.pick_file(path)
        self.wait(lambda: verdict in dialog.verdict.text(), 30)
        self.press("Use the table", dialog)

    def go(self, name):
        """Click the way to a page such as "next-word/generate"."""
        tabs, tab = self.window.tabs, name.partition("/")[0]
        QTest.mouseClick(tabs.bar, LEFT, pos=tabs.bar.tabRect(list(TABS).index(tab)).center())
        QTest.qWait(1)
        if view := next((each for each in views_of(tab) if each.name == name), None):
            place = [each.name for each in pages_of(tab)].index(view.part_of or name)
            QTest.mouseClick(tabs.segments, LEFT, pos=tabs.segments.tabRect(place).center())
            if self.page.name != name:
                self.select(tabs.views, view.view_title or view.title)
        self.settle()
        assert self.page.name.startswith(name)
        return self.page

    def dialog(self):
        self.wait(QApplication.activeModalWidget, 30)
        return QApplication.activeModalWidget()

    def press(self, text, within=None):
        """Click the visible button with this text, in the open dialog if there is one."""
        within = within or QApplication.activeModalWidget() or self.window
        buttons = [each for each in within.findChildren(QAbstractButton) if each.isVisible()]
        found = [each for each in buttons if each.text().replace("&", "") == text]
        assert found, f"no button {text!r} among {[each.text() for each in buttons]}"
        found[0].click() if found[0].isCheckable() else QTest.mouseClick(found[0], LEFT)

    def choose(self, menu, text):
        """Pick the item that starts with `text` from a menu, or from the menu of that name in the bar."""
        if isinstance(menu, str):
            menu = next(
                m for m in self.window.menuBar().findChildren(QMenu) if m.title().replace("&", "") == menu
            )
        menu.popup(self.window.mapToGlobal(self.window.rect().center()))
        action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text))
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)

    def type(self, widget, text, replace=True):
        widget.setFocus()
        if replace:
            QTest.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
            QTest.keyClick(widget, Qt.Key.Key_Delete)
        for character in text:
            if character == "\n":
                QTest.keyClick(widget, Qt.Key.Key_Return)
            elif character.isascii():
                QTest.keyClicks(widget, character)
            else:
                # keyClicks aborts on anything else.
                event = QInputMethodEvent()
                event.setCommitString(character)
                QApplication.sendEvent(widget, event)

    def select(self, box, text):
        """Move a drop-down box or a list to an item with the arrow keys."""
        current = box.currentText if isinstance(box, QComboBox) else lambda: box.currentItem().text()
        QTest.keyClick(box, Qt.Key.Key_Home)
        for _ in range(box.count()):
            if current() != text:
                QTest.keyClick(box, Qt.Key.Key_Down)
        assert current() == text

    def add_model(self, title, **typed):
        self.press("+ Add")
        dialog = self.dialog()
        self.select(dialog.kinds, title)
        for name, text in typed.items():
            editor = dialog.form.editors[name]
            if not editor.isVisible():
                self.press("More")
            self.type(editor.control, text)
            QTest.keyClick(editor.control, Qt.Key.Key_Tab)
        self.press("Train")

    def export(self, path, size=None):
        """Save the page's main figure through the export dialog, and return the file's bytes."""
        self.settle()
        self.choose("File", "Export the figure")
        dialog = self.dialog()
        self.select(dialog.format, dialog.format.itemText(dialog.format.findData(path.suffix[1:])))
        if size:
            self.select(dialog.preset, size)
        self.press("Save…")
        self.pick_file(path)
        self.wait(lambda: not QApplication.activeModalWidget())
        return path.read_bytes()

    def close(self):
        self.window.hide()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def pick_file(self, path):
        """Answer the open file dialog."""
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog), 30)
        dialog = QApplication.activeModalWidget()
        # A file that is selected in the list would count for more than the name.
        dialog.findChild(QListView, "listView").clearSelection()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def click_key(self, wanted, view=None):
        """Click the first thing drawn whose key satisfies `wanted`."""
        self.settle()
        canvas = (view or self.page.canvas).canvas()
        drawn = ((each.key(i), rect) for each in canvas.drawing.targets for i, rect in enumerate(each.rects))
        rect = next(rect for key, rect in drawn if key is not None and wanted(key))
        QTest.mouseClick(
            canvas.viewport(), LEFT, pos=canvas.mapFromScene(QPointF(*(rect[:2] + rect[2:]) / 2))
        )
        self.settle()


def colours_in(widget):
    """How many distinct colours are on screen: a blank plot has only a few."""
    image = widget.grab().toImage()
    return len({image.pixel(x, y) for x in range(0, image.width(), 3) for y in range(0, image.height(), 3)})
