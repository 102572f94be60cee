"""Seeded random clicks and keys."""

import random

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMenuBar,
    QSlider,
    QTabBar,
    QWidget,
)

from tests.gui.driver import LEFT

_CONTROLS = (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QMenuBar,
    QSlider,
    QTabBar,
)
_TEXTS = (
    "the ",
    "of the",
    "red fox",
    "<s>",
    "</s> ",
    "0",
    "1",
    "0.5",
    "-3",
    "1e9",
    "1/0",
    "{a/b}",
    "$$ _x",
    "মা",
    "😀",
    " ",
)
_KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in (
        "Tab",
        "Return",
        "Space",
        "Up",
        "Down",
        "Left",
        "Right",
        "Backspace",
        "Delete",
        "End",
        "PageDown",
    )
]


class Monkey:
    def __init__(self, driver, folder, seed):
        self.driver, self.folder, self.random, self.steps = driver, folder, random.Random(seed), 0

    def run(self, steps):
        self.goal = self.steps + steps
        self._step()
        self.driver.wait(lambda: self.steps >= self.goal, seconds=3600)
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.close()
        for entry in self.driver.session.project.entries:
            self.driver.session.shelf.stop(entry)

    def _step(self):
        if self.steps >= self.goal:
            while popup := QApplication.activePopupWidget():
                popup.close()
            return
        self.steps += 1
        # Armed first, since a click may run an event loop of its own.
        QTimer.singleShot(self.random.choice((0, 5, 20, 60)), self._step)
        self._act(QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.driver.window)

    def _act(self, top):
        choose, chance = self.random.choice, self.random.random()
        if isinstance(top, QFileDialog):
            saving, present = (
                top.acceptMode() == QFileDialog.AcceptMode.AcceptSave,
                sorted(self.folder.iterdir()),
            )
            self.driver.pick_file(self.folder / f"file{self.steps}" if saving else choose(present))
            top.reject()
        elif isinstance(top, QMenu):
            actions = [each for each in top.actions() if each.isEnabled() and "Quit" not in each.text()]
            if actions and chance < 0.8:
                QTest.mouseClick(top, LEFT, pos=top.actionGeometry(choose(actions)).center())
            else:
                top.close()
        elif top is not self.driver.window and chance < (0.1 if isinstance(top, QDialog) else 0.3):
            top.close()
        elif controls := [w for w in top.findChildren(QWidget) if isinstance(w, _CONTROLS) and w.isVisible()]:
            self._use(choose(controls), top)

    def _use(self, control, top):
        choose, chance = self.random.choice, self.random.random()
        surface = control.viewport() if isinstance(control, QAbstractScrollArea) else control
        reach = surface.width()
        if isinstance(control, QTabBar | QMenuBar):
            reach = min(reach, control.sizeHint().width())
        here, there = (
            QPoint(
                self.random.randint(1, max(reach - 1, 1)),
                self.random.randint(1, max(surface.height() - 1, 1)),
            )
            for _ in range(2)
        )
        if chance < 0.6:
            QTest.mouseClick(surface, LEFT, pos=here)
        elif chance < 0.7 and isinstance(control, QAbstractScrollArea | QSlider):
            QTest.mousePress(surface, LEFT, pos=here)
            QTest.mouseMove(surface, there)
            QTest.mouseRelease(surface, LEFT, pos=there)
        elif chance < 0.85 and control.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
            self.driver.type(control, choose(_TEXTS), replace=chance < 0.78)
        else:
            control.setFocus()
            QTest.keyClick(control, choose(_KEYS))
