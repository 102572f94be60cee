"""Whole tasks, as a user does them."""

import os
import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lmexplorer.figures.spec import Graph, Plot, Table
from lmexplorer.gui.dialogs.source import FILES
from lmexplorer.gui.views.tabs import TABS, views_of
from lmexplorer.topics.named_model import NextToken, Probability
from tests.gui.driver import LEFT, Driver
from tests.helpers import SAM, TOY, corpus_of, random_text

BENGALI = "আমি বাংলা লিখি। আমি বাংলা পড়ি। তুমি বাংলা লেখো। আমি গান গাই। আমি বাংলা লিখি।"


def open_file(app, path):
    app.press("Change…")
    dialog = app.dialog()
    tabs = dialog.chooser.origin.tabBar()
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(FILES).center())
    app.press("Files…")
    app.pick_file(path)
    app.wait(dialog.chooser.sentences.toPlainText)
    app.press("Open")
    app.settle()


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    app.settle()


def test_from_a_file_through_every_view_to_an_export(app, tmp_path):
    (tmp_path / "book.txt").write_text(random_text(0))
    open_file(app, tmp_path / "book.txt")
    for title in ("Modified Kneser-Ney", "Maximum entropy", "LSTM"):
        app.add_model(title)
    app.settle()
    assert [entry.status for entry in app.session.project.entries] == ["ready"] * 3
    assert all("Dev perplexity" in card.status.text() for card in app.window.shelf.cards.values())

    app.type(app.window.context, "w1")
    assert len(app.figure.series) == 3
    likeliest = app.figure.y.categories[1]
    app.click_key(lambda key: key == NextToken(likeliest))
    assert app.window.context.text() == f"w1 {likeliest}"
    app.type(app.window.context, "w1")

    size = app.window.size()
    lacking = {
        "inside/attention": "transformer",
        "inside/layers": "transformer",
        "corpus/keywords": "second corpus",
    }
    for each in (each for tab in TABS if tab != "labs" for each in views_of(tab)):
        app.go(each.name)
        if each.name in lacking:
            assert lacking[each.name] in app.page.canvas.message()
        else:
            app.check_picture()
        assert app.window.size() == size, each.name
    for tab, kind in (("markov/graph", Graph), ("smoothing/models", Plot), ("perplexity/training", Plot)):
        app.go(tab)
        assert isinstance(app.figure, kind)

    app.go("next-word/distribution")
    pane = app.window.typing
    app.type(pane.editor, "w1 ")
    offered = pane.strips[0].suggestions[0].text
    QTest.keyClick(pane.editor, Qt.Key.Key_Tab)
    assert pane.editor.toPlainText() == f"w1 {offered} "

    for suffix, mark in (("png", b"\x89PNG"), ("svg", b"<svg"), ("pdf", b"%PDF"), ("csv", b"LSTM")):
        assert mark in app.export(tmp_path / f"curves.{suffix}")

    app.choose("File", "Quit")
    app.press("Don't save")
    assert not app.window.isVisible()


def test_a_textbook_exercise_copied_as_latex(app, tmp_path):
    app.choose("File", "Paste a text")
    dialog = app.dialog()
    assert dialog.focusWidget() is dialog.chooser.pasted
    app.type(dialog.chooser.pasted, SAM)
    app.select(dialog.conventions.editors["conventions"].control, "textbook")
    app.press("Open")
    app.add_model("Add-lambda", order="2", lambda_="1")
    app.type(app.window.context, "am")
    sam = app.figure.y.categories.index("sam")
    app.click_key(lambda key: key is app.page.canvas.figure().series[0].keys[sam])
    app.press("Copy LaTeX")
    assert r"\frac{2 + 1}{3 + 1 \times 11}" in QApplication.clipboard().text()
    assert r"\frac{3}{14}" in QApplication.clipboard().text()

    steps = app.window.why.steps
    steps.setFocus()
    QTest.keyClick(steps, Qt.Key.Key_Tab)
    QTest.keyClick(steps, Qt.Key.Key_Return)
    app.settle()
    assert app.window.concordance.canvas.figure().title.startswith("“am sam” occurs 2 times")
    app.window.concordance.close()
    assert b"textbook conventions" in app.export(tmp_path / "exercise.tex")


def test_climb_stop_mix_save_and_reopen(app, tmp_path):
    app.use(corpus_of(random_text(0, sentences=1500), dev=0.1, test=0.1))
    app.add_model("Modified Kneser-Ney", order="1")
    app.add_model("Modified Kneser-Ney")
    app.settle()
    app.add_model("LSTM", epochs="1000", size="256")
    unigram, trigram, lstm = app.session.project.entries
    app.wait(lambda: lstm.model)
    app.press("Stop", app.window.shelf)
    app.settle()
    assert app.window.shelf.cards[lstm].action.text() == "Go on"
    QTest.keyClick(app.window.shelf.cards[unigram].tick, Qt.Key.Key_Space)
    app.add_model("Mixture")
    app.settle()
    mixture = app.session.project.entries[-1]
    assert mixture.members == [trigram, lstm]
    assert mixture.dev.perplexity <= trigram.dev.perplexity < unigram.dev.perplexity
    app.go("perplexity/compare")
    numbers = app.export(tmp_path / "before.csv")
    app.choose("File", "Add the figure")

    app.choose("File", "Quit")
    app.press("Save")
    app.pick_file(tmp_path / "ladder")
    app.wait(lambda: not app.window.isVisible())
    again = Driver(app.pool)
    drop(again, tmp_path / "ladder.lmxp")
    assert again.page.name == "perplexity/compare" and isinstance(
        again.session.project.report.items[0], Table
    )
    assert again.export(tmp_path / "after.csv") == numbers
    again.close()


def test_a_bengali_book_its_chain_and_typing(app, tmp_path):
    app.use(corpus_of(TOY), "witten-bell")
    (tmp_path / "বই.md").write_text(BENGALI, "utf-16")
    drop(app, tmp_path / "বই.md")
    assert app.figure.caption.startswith("বই.md")
    assert app.window.context.text() == "আমি বাংলা"
    app.go("markov/graph")
    assert "বাংলা লিখি" in [node.label for node in app.figure.nodes]
    assert "বাংলা লিখি".encode() in app.export(tmp_path / "chain.svg")
    app.type(app.window.typing.editor, "আমি ")
    QTest.keyClick(app.window.typing.editor, Qt.Key.Key_Tab)
    assert app.window.typing.editor.toPlainText() == "আমি বাংলা "


def test_the_shelf_and_bad_input(app, tmp_path):
    app.use(corpus_of(TOY), "katz", context="red")
    entries = app.session.project.entries

    def menu(text):
        QTest.mouseClick(app.window.shelf.cards[entries[-1]].more, LEFT)
        app.choose(QApplication.activePopupWidget(), text)

    menu("Duplicate")
    menu("Edit")
    app.select(app.dialog().kinds, "Absolute discounting")
    app.type(app.dialog().form.editors["discount"].control, "7")
    assert "from 0 to 1" in app.dialog().form.problem.text() and not app.dialog().train.isEnabled()
    app.type(app.dialog().form.editors["discount"].control, "0.5")
    app.press("Train")
    menu("Rename")
    app.type(app.dialog().focusWidget(), "<s> mine\n")
    menu("Remove")
    assert len(app.figure.series) == 1
    app.press("Undo remove")
    assert app.figure.series[1].label == "<s> mine"
    menu("Export as ARPA")
    app.pick_file(tmp_path / "mine")
    app.settle()
    drop(app, tmp_path / "mine.arpa")
    assert app.figure.series[2].values == pytest.approx(app.figure.series[1].values, rel=1e-5)
    app.click_key(lambda key: isinstance(key, Probability) and key.named_model.label == "mine.arpa")
    assert app.window.why.answer.text().startswith("P(")

    (tmp_path / "empty.txt").touch()
    drop(app, tmp_path / "empty.txt")
    assert "empty.txt is empty" in app.dialog().text()
    app.press("OK")
    app.window.report_exception(KeyError, KeyError("x"), None)
    assert "KeyError" in app.dialog().detailedText()
    app.press("Carry on")
    assert len(app.figure.series) == 3


LAUNCH = """
import sys
from PySide6.QtCore import QTimer
from lmexplorer.__main__ import main
from lmexplorer.gui.window import Window

def watch(window, show=Window.show):
    def look():
        if figure := window.tabs.page.canvas.figure():
            statuses = [entry.status for entry in window.session.project.entries]
            print(figure.title, figure.y.categories[0], statuses)
            window.close()
        else:
            QTimer.singleShot(1, look)
    show(window)
    look()

Window.show = watch
sys.exit(main())
"""


def test_the_first_launch_needs_no_click_and_quits_cleanly_in_mid_training(home, qtbot):
    done = subprocess.run([sys.executable, "-c", LAUNCH], capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    assert "after “one of the” united ['ready', 'training', 'untrained']" in done.stdout
    scratch = home / "cache" / "scratch"
    qtbot.waitUntil(lambda: not any(path.is_dir() for path in scratch.iterdir()), timeout=30_000)
    others = (
        each.info for each in psutil.process_iter(["environ", "cmdline", "pid"]) if each.pid != os.getpid()
    )
    workers = [each for each in others if "spawn_main" in " ".join(each["cmdline"] or ())]
    assert not [each for each in workers if (each["environ"] or {}).get("LMEXPLORER_HOME") == str(home)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_no_display_is_a_message_and_not_an_abort(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    done = subprocess.run(
        [sys.executable, "-m", "lmexplorer"], capture_output=True, encoding="utf-8", timeout=60
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "no display" in done.stderr
