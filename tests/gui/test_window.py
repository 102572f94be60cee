"""How the window shares its room."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.helpers import TOY, corpus_of


def test_the_typing_pane_leaves_other_tabs_their_room_until_it_is_asked_for(app):
    pane = app.window.typing
    assert pane.isVisible()
    app.go("smoothing")
    assert not pane.isVisible()
    app.choose("View", "Go to the typing pane")
    app.go("corpus")
    assert pane.isVisible()
    app.choose("View", "Typing pane")
    assert not pane.isVisible()
    app.go("next-word")
    assert pane.isVisible()


def test_the_typing_pane_starts_with_a_ticked_model(app):
    app.use(corpus_of(TOY), "mle", "witten-bell")
    first, second = app.session.project.entries
    app.window.shelf.cards[first].tick.click()
    assert app.window.typing.named_models[0].model is second.model


def test_the_sidebar_gets_its_width_back_from_why(app):
    app.use(corpus_of(TOY), "witten-bell")
    app.go("sentences/hypotheses")
    app.go("next-word/distribution")
    window, width = app.window, app.window.sidebar.width()
    app.click_key(lambda key: hasattr(key, "working"))
    assert window.why_dock.isVisible() and window.sidebar.width() == width
    window.resizeDocks([window.sidebar], [width - 30], Qt.Orientation.Horizontal)  # as a wide page does
    app.choose("View", "Why?")
    app.settle()
    assert window.sidebar.width() == width


def test_the_first_screen_leads_to_the_lessons(app):
    QTest.mouseClick(app.window.lessons_button, Qt.MouseButton.LeftButton)
    menu = QApplication.activePopupWidget()
    menu.setActiveAction(menu.actions()[0])
    QTest.keyClick(menu, Qt.Key.Key_Return)
    app.settle()
    assert app.window.lesson.isVisible() and not app.window.lessons_button.isVisible()
