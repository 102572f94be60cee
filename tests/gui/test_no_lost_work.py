"""Nothing that the user has made is replaced or dropped unasked."""

import errno

import psutil
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from lmexplorer.core.monitor import SILENT
from lmexplorer.project.session import Session
from lmexplorer.project.storage import saving
from lmexplorer.project.storage.autosave import Autosave
from lmexplorer.project.workers import transfer
from lmexplorer.text.loading import Source
from tests.figures import gallery
from tests.gui.driver import LEFT
from tests.helpers import TOY, corpus_of, random_text


def question(app):
    app.wait(lambda: isinstance(QApplication.activeModalWidget(), QMessageBox), 30)
    return app.dialog().text()


def labels_in(path):
    return [entry.label for entry in saving.load(path, SILENT).entries]


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )


def save_report_as(app, path):
    app.choose("File", "Report")
    app.select(app.dialog().form, "Markdown page with figures")
    app.press("Save…")
    app.pick_file(path)


@pytest.fixture
def saved(app, tmp_path):
    app.use(corpus_of(TOY), "mle")
    app.session.save(tmp_path / "work.lmxp")
    app.settle()
    return tmp_path / "work.lmxp"


def test_a_project_saved_by_another_window_is_not_replaced_unasked(app, saved, tmp_path):
    other = Session(app.pool)
    other.open(saved)
    app.settle()
    other.shelf.rename(other.project.entries[0], "Theirs")
    other.save(saved)
    app.session.shelf.rename(app.session.project.entries[0], "Mine")
    app.settle()

    app.choose("File", "Save the project")
    assert "changed elsewhere" in question(app)
    app.press("Save as…")
    app.pick_file(tmp_path / "mine.lmxp")
    app.settle()
    assert (labels_in(saved), labels_in(tmp_path / "mine.lmxp")) == (["Theirs"], ["Mine"])

    app.session.shelf.rename(app.session.project.entries[0], "Mine again")
    app.choose("File", "Save the project")
    app.settle()
    assert labels_in(tmp_path / "mine.lmxp") == ["Mine again"]


def test_a_project_file_that_vanished_is_noticed(app, saved):
    saved.unlink()
    app.choose("File", "Save the project")
    assert "moved or deleted" in question(app) and not saved.exists()
    app.press("Save it there again")
    app.settle()
    assert len(labels_in(saved)) == 1


@pytest.mark.parametrize("name", ["notes", "notes 1.5"])
def test_a_name_that_gets_its_suffix_afterwards_is_asked_about(app, tmp_path, name):
    app.use(corpus_of(TOY), "mle")
    (taken := tmp_path / f"{name}.lmxp").write_text("mine")
    for answer in ("Cancel", "Replace"):
        assert taken.read_text() == "mine"
        app.window.projects.save_as()
        app.pick_file(tmp_path / name)
        assert "already exists" in question(app)
        app.press(answer)
        app.settle()
    assert len(labels_in(taken)) == 1


def test_a_report_asks_before_it_replaces_figures(app, tmp_path):
    app.session.project.report.add(gallery.table())
    (own := tmp_path / "report-figures" / "table-1.csv").parent.mkdir()
    own.write_text("mine")
    save_report_as(app, tmp_path / "report.md")
    assert "table-1.csv in report-figures" in question(app)
    app.press("Use a new folder")
    app.settle()
    assert own.read_text() == "mine" and (tmp_path / "report-figures-2" / "table-1.csv").exists()

    app.choose("File", "Report")
    app.dialog().save_to(tmp_path / "report.tex")
    question(app)
    app.press("Replace")
    app.settle()
    assert own.read_text("utf-8") != "mine"


def test_a_save_finishes_though_its_dialog_and_the_window_are_closed(app, tmp_path):
    app.session.project.report.add(gallery.table(), gallery.lines())
    save_report_as(app, tmp_path / "report.md")
    app.press("Close")
    app.window.close()
    assert app.window.isVisible()
    app.wait(lambda: not app.window.isVisible())
    assert "figure-1.png" in (tmp_path / "report.md").read_text("utf-8")


def test_a_save_that_fails_after_its_dialog_has_gone_is_told_and_keeps_the_window_open(app, tmp_path):
    app.session.project.report.add(gallery.table())
    app.choose("File", "Report")
    app.dialog().save_to(tmp_path / "missing" / "report.md")
    app.press("Close")
    app.window.close()
    assert "Cannot write" in question(app)
    app.press("OK")
    app.settle()
    assert app.window.isVisible()


def test_a_file_dropped_over_unsaved_pasted_text_keeps_that_text(app, tmp_path):
    app.session.open_corpus(Source(pasted=TOY))
    app.settle()
    pasted = app.session.corpus
    (path := tmp_path / "other.txt").write_text("quite another text\n")
    drop(app, path)
    app.settle()
    assert app.session.project.corpora[0].corpus is pasted and app.session.project.unsaved
    assert app.session.corpus.name == "other.txt"


def test_a_neural_model_whose_worker_was_killed_can_go_on(app):
    app.use(corpus_of(random_text(0, sentences=1500), dev=0.1))
    app.add_model("LSTM", epochs="500")
    (entry,) = app.session.project.entries
    app.wait(lambda: entry.model)
    psutil.Process(app.pool.process_of(entry.job)).kill()
    app.settle()
    reached, card = entry.model.training.curve[-1].step, app.window.shelf.cards[entry]
    assert "worker process" in card.remark.text()

    app.window.shelf._show_menu(entry, QPoint())
    menu = app.window.shelf.findChild(QMenu)
    assert not [action for action in menu.actions() if "ARPA" in action.text()]
    menu.close()

    points = len(entry.curve)
    app.press("Go on", card)
    app.wait(lambda: len(entry.curve) > points)
    assert entry.curve[-1].step >= reached and not entry.problem
    app.press("Stop", card)


def test_the_user_is_told_once_when_recovery_copies_fail(app, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    app.use(corpus_of(TOY), "mle")
    told = []
    app.session.failed.connect(told.append)
    monkeypatch.setattr(transfer, "pack", full)
    monkeypatch.setattr("lmexplorer.project.storage.autosave._PAUSE_FACTOR", 0)
    autosave = Autosave(app.session)
    autosave.check()
    autosave.check()
    assert "in case of a crash" in question(app) and "No space left" in question(app)
    assert len(told) == 1
    app.press("OK")
