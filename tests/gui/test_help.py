"""The search box, F1 and the manual, by keys and clicks."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lmexplorer
from lmexplorer.gui import theme
from lmexplorer.gui.help.commands import menu_commands, menu_text
from lmexplorer.gui.key_names import shortcut
from lmexplorer.gui.views.tabs import TABS, views_of
from lmexplorer.manual.glossary import terms_in
from lmexplorer.manual.pages import files, section_at, sections_of, table_rows
from lmexplorer.manual.views import MENUS, view_passage
from lmexplorer.topics.named_model import Probability
from tests.gui.driver import LEFT
from tests.helpers import corpus_of, random_text

PASSAGES = [section for file in files() for section in sections_of(file) if section.view]


@pytest.fixture
def app(app):
    app.use(lmexplorer.catalogue_corpus("toy"), "witten-bell", context="red")
    return app


def press(app, keys):
    """Through the window system's own path, so that shortcuts and focus decide who gets the key."""
    key = QKeySequence(keys)[0]
    app.window.activateWindow()
    app.wait(app.window.isActiveWindow, 10)
    QTest.keyClick(app.window.windowHandle(), key.key(), key.keyboardModifiers())
    app.settle()


def search(app, words):
    press(app, "Ctrl+K")
    QTest.keyClicks(QApplication.focusWidget(), words)
    press(app, "Return")


def click_link(browser, words):
    text = browser.text
    cursor = text.document().find(words)
    assert cursor.charFormat().anchorHref(), words
    cursor.setPosition(cursor.selectionStart() + 1)
    text.setTextCursor(cursor)
    text.ensureCursorVisible()
    QTest.mouseClick(text.viewport(), LEFT, pos=text.cursorRect(cursor).center())


def test_every_view_has_a_passage_with_terms_and_something_to_try():
    views = {view.name: view for tab in TABS for view in views_of(tab)}
    assert sorted(views) == sorted(each.view for each in PASSAGES if "#" not in each.view)
    assert [name for name, view in views.items() if view_passage(name).title != view.title] == []
    for passage in PASSAGES:
        assert "\n> Try " in passage.text and terms_in(passage), passage.address
        assert 20 < len(passage.summary) < 160, passage.address


def test_each_passage_on_one_figure_leads_to_that_figure(app):
    for passage in (each for each in PASSAGES if "#" in each.view):
        app.window.help.show_view(passage.view)
        app.settle()
        assert app.window.help.passage_in_sight() == passage
        name = passage.view.partition("#")[0]
        app.window.help.show_view(name)
        assert app.window.help.passage_in_sight().view == name


def test_the_manual_lists_the_keys_that_the_menus_have(app):
    commands = {menu_text(action): action for action, _ in menu_commands(app.window.menuBar())}
    listed = {command: keys for command, keys, _ in table_rows(section_at(MENUS).text)}
    assert set(listed) <= set(commands)
    for text, action in commands.items():
        if text not in TABS.values():
            assert action.shortcut() == QKeySequence(shortcut(listed.get(text, ""))), text


def test_the_search_goes_to_a_page_a_term_a_command_a_lesson_and_a_model(app):
    window = app.window
    search(app, "word eror rate")
    assert app.page.name == "sentences/hypotheses" and "n-best" in app.page.data.currentText()
    assert window.search.results.isHidden() and not window.search.text()

    search(app, "what is entropy")
    assert "A fair coin has 1 bit" in window.help.browser.text.toPlainText()

    search(app, "hide sidebar")
    assert window.sidebar.isHidden()

    search(app, "lesson chain rule")
    assert window.lesson_player.lesson.title == "The chain rule"
    search(app, "leave lesson")
    assert window.lesson_player.lesson is None

    search(app, "train katz")
    assert app.dialog().name == "katz"
    app.dialog().reject()


def test_arrows_a_click_escape_and_no_match(app):
    box = app.window.search
    app.window.context.setFocus()
    search(app, "xyzzy")
    assert box.results.isVisible() and box.results.item(0).text() == "Nothing found"
    press(app, "Escape")
    assert box.results.isHidden() and app.window.context.hasFocus()

    press(app, "Ctrl+K")
    QTest.keyClicks(box, "zipf")
    app.wait(box.results.isVisible, 10)
    press(app, "Down")
    assert box.results.currentItem().text() == "Zipf's law"
    QTest.mouseClick(
        box.results.viewport(), LEFT, pos=box.results.visualItemRect(box.results.item(0)).center()
    )
    assert (app.page.name, app.page.shown) == ("corpus/overview", "zipf")


def test_f1_follows_the_page_and_its_links_work(app):
    dock = app.window.help
    press(app, "F1")
    shown = dock.browser.text.toPlainText()
    assert shown.startswith("Distribution\nThe likeliest next words") and "Entropy: The mean" in shown
    app.go("smoothing/sparse")
    assert dock.browser.section.title == "Sparse data"

    click_link(dock.browser, "smoothing")
    assert dock.browser.section.title == "Smoothing"
    click_link(dock.browser, "Methods")
    click_link(dock.browser, "Show it in the window")
    assert app.page.name == "smoothing/methods"
    app.press("‹ Back")
    assert dock.browser.section.title == "Smoothing"

    press(app, "F1")
    assert dock.browser.section.title == "Methods"
    press(app, "F1")
    assert dock.isHidden()


def test_the_tutorial_keeps_its_place_beside_the_work(app):
    dock = app.window.help
    app.choose("Help", "The first hour")
    app.click_key(lambda key: isinstance(key, Probability))
    assert not app.window.why.visibleRegion().isEmpty() and dock.visibleRegion().isEmpty()
    press(app, "F10")
    click_link(dock.browser, "Perplexity ▸ Compare")
    assert (app.page.name, dock.browser.section.title) == ("perplexity/compare", "The first hour")
    place = dock.browser.text.verticalScrollBar().value()
    press(app, "F1")
    app.press("‹ Back")
    assert dock.browser.text.verticalScrollBar().value() == place > 0


def test_the_whole_manual_can_be_read_in_either_theme(app):
    app.choose("Help", "Keyboard shortcuts")
    manual = app.window.help.manual
    assert manual.isVisible() and manual.text.verticalScrollBar().value() > 0
    for file in files():
        manual.open(file)
        assert manual.text.toPlainText().startswith(sections_of(file)[0].title)
        assert not re.search(r"\]\(\w+\.md|\|:?--", manual.text.toPlainText()), file
    app.press("Contents", manual)
    try:
        theme.apply("dark")
        link = manual.text.document().find("glossary").charFormat()
        assert link.foreground().color().name() == theme.palette().accent
    finally:
        theme.apply("system")
    QTest.keyClick(manual.text, Qt.Key.Key_Escape)
    assert not manual.isVisible()


def test_f1_follows_what_a_page_shows(app):
    page = app.go("sentences/score")
    press(app, "F1")
    app.select(page.bar.editors["show"].control, "all strings")
    app.settle()
    assert app.window.help.browser.section.title == "All strings"


@pytest.mark.parametrize("large", [False, True])
def test_help_does_not_widen_the_window(app, large):
    try:
        theme.apply(large=large)
        app.window.docks.reset()
        app.go("next-word/generate")
        press(app, "F1")
        app.go("sentences/score")
        press(app, "F1")
        for view in ("sentences/hypotheses#list", "sentences/hypotheses"):
            app.window.help.show_view(view)
            app.settle()
        assert app.window.width() == 1366
    finally:
        theme.apply(large=False)


@pytest.mark.parametrize("show", ["per character", "parts", "perplexity"])
def test_the_comparison_fits_beside_the_help(app, show):
    app.use(corpus_of(random_text(1), dev=0.2), "modified-kneser-ney", "add-lambda")
    page = app.go("perplexity/compare")
    page.switch_to(show)
    press(app, "F1")
    app.settle()
    grid = page.canvas.canvas().grid
    assert app.window.help.isVisible() and grid.horizontalScrollBar().maximum() == 0
    app.window.help.close()
    app.settle()
    assert not grid.cells.is_folded
