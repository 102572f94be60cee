"""What the user has set stays set, and stays in sight."""

from dataclasses import dataclass

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lmexplorer.core.settings import Settings, setting
from lmexplorer.gui.dialogs.source import FILES
from lmexplorer.gui.widgets.form import SettingsBar, SettingsForm
from lmexplorer.text.loading import Source
from tests.gui.driver import LEFT
from tests.helpers import random_text


@dataclass(frozen=True)
class Example(Settings):
    order: int = setting(3, "Common.")
    seed: int = setting(0, "Rare.", more=True)
    rate: float | None = setting(None, "Rare too.", more=True)


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / f"{name}.txt" for name in "ab"]
    for seed, path in enumerate(paths):
        path.write_text(random_text(seed, sentences=300))
    return paths


def choose_file(app, dialog, path):
    dialog.chooser.origin.setCurrentIndex(FILES)
    app.type(dialog.chooser.paths, str(path))
    app.wait(dialog.chooser.sentences.toPlainText)
    app.settle()


def test_more_hides_only_what_is_at_its_default(qtbot):
    def visible():
        return [name for name, editor in form.editors.items() if editor.isVisible()]

    qtbot.addWidget(form := SettingsForm(Example(seed=7)))
    form.show()
    assert visible() == ["order", "seed"]
    QTest.mouseClick(form.more, LEFT)
    QTest.keyClicks(form.editors["rate"].control, "0.5")
    QTest.mouseClick(form.more, LEFT)
    assert visible() == ["order", "seed", "rate"]
    form.set_settings(Example())
    assert visible() == ["order"]


def test_a_bar_says_that_something_under_more_is_changed(qtbot):
    qtbot.addWidget(bar := SettingsBar(Example()))
    assert bar.more.text() == "More"
    QTest.keyClick(bar.editors["seed"].control, Qt.Key.Key_Up)
    assert bar.more.text() == "More (1 changed)" and "Seed" in bar.more.toolTip()


def test_what_was_set_in_the_corpus_form_stays_for_another_file(app, files):
    def chosen():
        corpus = app.session.corpus
        return corpus.split.dev, corpus.split.test, corpus.min_count, corpus.vocabulary.conventions.end

    app.press("Change…")
    dialog = app.dialog()
    choose_file(app, dialog, files[0])
    for name, text in (("dev", "0"), ("test", "0"), ("min_count", "3")):
        app.type(dialog.split.editors[name].control, text)
    app.select(dialog.chooser.form.editors["sentences"].control, "lines")
    app.select(dialog.chooser.form.editors["case"].control, "keep")
    app.press("More", dialog.conventions)
    app.press("End symbol")
    choose_file(app, dialog, files[1])
    app.press("Open")
    app.settle()
    assert chosen() == (0, 0, 3, False) and app.session.corpus.text.reading.sentences == "lines"
    assert "Minimum count 3" in app.window.corpus.facts.text()

    app.press("Change…")
    dialog = app.dialog()
    assert dialog.conventions.editors["end"].isVisible()
    choose_file(app, dialog, files[0])
    app.press("Open")
    app.settle()
    assert chosen() == (0, 0, 3, False) and app.session.corpus.name == "a.txt"
    assert app.session.corpus.text.reading.sentences == "lines"

    app.window.projects.open(files[1])
    app.settle()
    assert chosen() == (0, 0, 3, False) and app.session.corpus.name == "b.txt"
    assert "Case: keep" in app.window.corpus.facts.text()


def test_what_was_not_set_follows_the_text(app, files):
    app.session.open_corpus(Source(key="toy"))
    app.settle()
    app.press("Change…")
    choose_file(app, app.dialog(), files[0])
    app.press("Open")
    app.settle()
    assert (app.session.corpus.split.dev, app.session.corpus.text.reading.sentences) == (0.1, "auto")


@pytest.mark.parametrize("origin", ["catalogue", "file", "pasted", "project"])
def test_opening_the_same_corpus_again_changes_nothing(app, files, tmp_path, origin):
    session = app.session
    sources = {"catalogue": Source(key="messages"), "pasted": Source(pasted=random_text(0))}
    session.open_corpus(sources.get(origin, Source.of(files[0])))
    session.shelf.add("mle")
    app.settle()
    session.save(tmp_path / "work.lmxp")
    app.settle()
    if origin == "project":
        session.open(tmp_path / "work.lmxp")
        app.settle()
    app.press("Change…")
    app.press("Open")
    app.settle()
    assert session.project.entries[0].status == "ready" and not session.project.unsaved

    if origin == "file":
        files[0].write_text(files[0].read_text() + "\none more line\n")
        app.press("Change…")
        app.press("Open")
        app.settle()
        assert session.project.entries[0].status == "stale"


def test_the_cards_show_dev_text_that_is_also_training_text(app, tmp_path):
    (train := tmp_path / "train.txt").write_text("red fox runs\nblue hen sleeps\n")
    (dev := tmp_path / "dev.txt").write_text("red fox runs\nred hen runs\n")
    app.session.open_corpus(Source.of(train, dev=dev))
    entry = app.session.shelf.add("witten-bell")
    app.settle()
    assert "50.0% of dev is also in training" in app.window.corpus.facts.text()
    assert "50.0% of the dev text" in app.window.shelf.cards[entry].remark.text()
