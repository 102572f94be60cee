"""Every page and dialog is named for screen readers, keeps text as text, and fits a small screen."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar, QWidget

from lmexplorer.figures.spec import Column, Table
from lmexplorer.gui import theme
from lmexplorer.gui.views.tabs import TABS, views_of
from lmexplorer.text.text import UNK
from lmexplorer.topics.named_model import Occurrences, Probability
from tests.gui.driver import colours_in
from tests.helpers import corpus_of, random_text

SCREEN = 1366, 740  # less a title bar
CONTROL = Qt.KeyboardModifier.ControlModifier


def faults(top):
    QTest.qWait(1)
    least = top.minimumSizeHint()
    if least.width() > SCREEN[0] or least.height() > SCREEN[1]:
        yield f"needs {least.width()} by {least.height()}"
    for widget in filter(QWidget.isVisible, top.findChildren(QWidget)):
        kind = f"{type(widget).__name__} in {type(widget.parent()).__name__}"
        if re.search(r"</?(s|unk)>", widget.toolTip()):
            yield f"{kind} has markup in its tooltip"
        if isinstance(widget, QTabBar) and widget.sizeHint().width() > widget.width():
            yield f"{kind} is clipped"
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            spoken = widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(
                QAccessible.Text.Name
            )
            if not re.search(r"\w", spoken):
                yield f"{kind} has no name"


@pytest.mark.parametrize("large", [False, True])
def test_every_page_and_dialog(app, request, large):
    request.addfinalizer(lambda: theme.apply(large=False))
    theme.apply(large=large)
    corpus = corpus_of(random_text(0), dev=0.1, test=0.1)
    app.use(corpus, "modified-kneser-ney", ("maxent", {"order": 2}), context="w1")
    app.session.shelf.rename(app.session.project.entries[0], "<s> first")
    app.click_key(lambda key: isinstance(key, Probability))
    assert app.window.why.isVisible()
    found = []
    for each in (each for tab in TABS for each in views_of(tab)):
        app.window.tabs.go(each.name)
        app.settle()
        found += [f"{each.name}: {fault}" for fault in faults(app.window)]
        if app.page.problem:
            found.append(f"{each.name}: {app.page.problem}")

    def inspect():
        dialog = app.dialog()
        tabs = dialog.findChild(QTabBar)
        for index in range(tabs.count() if tabs else 1):
            if tabs:
                tabs.setCurrentIndex(index)
            found.extend(f"{dialog.windowTitle()}: {fault}" for fault in faults(dialog))
        dialog.reject()

    for page, text in (("perplexity/sweep", "New sweep…"), ("perplexity/compare", "Add a text…")):
        app.go(page)
        app.press(text)
        inspect()
    app.choose("File", "Add the figure")
    for menu, item in (
        ("File", "Paste"),
        ("File", "Export"),
        ("File", "Report"),
        ("Models", "Add"),
    ):
        app.choose(menu, item)
        inspect()
    assert not found, "\n".join(found)


def test_an_error_message_does_not_pass_for_a_picture(app):
    app.use(corpus_of("a b"), "mle")
    page = app.go("smoothing/sparse")
    assert colours_in(page.canvas) > 10 and "give the corpus a test or dev share" in page.problem
    with pytest.raises(AssertionError, match="smoothing/sparse: This needs text"):
        app.check_picture()


def test_tab_goes_in_reading_order_and_the_sidebar_gives_way(app, request):
    request.addfinalizer(lambda: theme.apply(large=False))
    app.use(corpus_of(random_text(0)), "mle")
    window, page = app.window, app.go("next-word/generate")
    window.tabs.bar.setFocus()
    for control in (
        window.context,
        window.export,
        window.tabs.segments,
        page.again,
        page.bar.editors["seed"].control,
    ):
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        assert window.focusWidget() is control

    theme.apply(large=True)
    window.resize(1100, 740)
    app.choose("View", "Why?")
    assert window.why.isVisible() and not window.shelf.isVisible()
    app.choose("View", "Why?")
    assert window.shelf.isVisible()


def test_columns_do_not_follow_the_scroll_bar(app):
    app.use(corpus_of("a b"), "mle")
    seen = []
    for rows in (2, 200):
        app.page.canvas.show_figure(Table([Column("n", [1] * rows, "count")]))
        app.settle()
        grid = app.page.canvas.canvas().grid
        seen.append((grid.verticalScrollBar().isVisible(), grid.columnWidth(0)))
    assert seen == [(False, seen[0][1]), (True, seen[0][1])]


def test_a_huge_selection_is_copied_a_little_at_a_time(app):
    app.use(corpus_of("a b"), "mle")
    app.page.canvas.show_figure(Table([Column("n", range(10_000), "count")]))
    grid, clipboard = app.page.canvas.canvas().grid, QApplication.clipboard()
    clipboard.clear()
    QTest.keyClick(grid, Qt.Key.Key_A, CONTROL)
    QTest.keyClick(grid, Qt.Key.Key_C, CONTROL)
    assert not clipboard.text()
    app.wait(clipboard.text, 10)
    assert clipboard.text().split() == ["n", *map(str, range(10_000))]


def test_labels_samples_and_the_lines_of_a_rare_word(app):
    corpus = corpus_of("a b c\na b rare\na b c\nb odd", min_count=2)
    app.use(corpus, "add-lambda", ("add-lambda", {"lambda": 0.25}), context="a b")
    labels = [card.title.text() for card in app.window.shelf.cards.values()]
    assert labels == ["Add-lambda trigram", "Add-lambda trigram, lambda 0.25"]

    app.go("next-word/generate")
    passage = app.figure.figures[0]
    assert [passage.tokens[i] for i in passage.given] == ["a", "b"] * passage.tokens.count("\n")

    for key, before in (("rare", ["a b"]), ("absent", []), (Occurrences((UNK,)), ["a b", "b"])):
        app.window.services.concordance.emit(key)
        app.settle()
        assert app.window.concordance.canvas.figure().columns[0].values == before
