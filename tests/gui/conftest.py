import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.gui.driver import Driver


@pytest.fixture
def app(qtbot, pool):
    """An empty window. An unexpected error in a worker fails the test, as one in the window does."""
    driver = Driver(pool)
    yield driver
    driver.window.hide()
    driver.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert driver.crashes == []
