"""Work that grows with the input is done once, and off the window's thread."""

import subprocess
import sys

import pytest

from tests.helpers import corpus_of

_LEFT_OPEN = """
from PySide6.QtWidgets import QApplication
from lmexplorer.gui.window import Window
from lmexplorer.project.jobs import Pool
from lmexplorer.project.session import Session

application, pool = QApplication([]), Pool()
window = Window(Session(pool))
window.show()
window.why_dock.show()
window.lessons.dock.show()
application.processEvents()
pool.close()
"""


@pytest.fixture
def jobs(app, monkeypatch):
    """The names of the functions that are sent to workers."""
    names, submit = [], app.pool.submit

    def noted(job):
        names.append(job.function.__name__)
        return submit(job)

    monkeypatch.setattr(app.pool, "submit", noted)
    return names


def test_a_count_table_is_not_read_again_for_each_method(app, jobs, tmp_path):
    (path := tmp_path / "foxes.txt").write_text("red fox 12\nred hen 3\nfox runs 9\n")
    app.open_count_table(path, "4 words")
    add_one = app.figure.figures[1]
    app.select(app.page.method, "Maximum likelihood")
    unsmoothed = app.figure.figures[1]
    assert (add_one.values[0, 0], unsmoothed.values[0, 0]) == pytest.approx((13 / 19 * 15, 12))
    assert [name for name in jobs if name != "try_table"] == ["_opened", "typed_counts"]
    counts = [each.keys[0][0].named_model.model.counts for each in (add_one, unsmoothed)]
    assert counts[0] is counts[1]


def test_many_models_are_added_and_removed_as_one_change(app):
    app.use(corpus_of("one two three"), *[("witten-bell", {"order": order}) for order in range(1, 6)])
    corpora, changes = app.session.corpora, []
    other = corpora.add(corpus_of("four five six"))
    app.session.shelf_changed.connect(lambda: changes.append(len(app.session.project.entries)))
    twins = corpora.train_on(other, list(app.session.project.entries))
    assert changes == [10] and len(app.window.shelf.cards) == 10
    app.session.shelf.remove(*twins)
    corpora.undo_remove()
    assert changes == [10, 5, 5, 10]


def test_a_long_shelf_is_shown_whole_but_for_the_samples_that_have_no_room(app, jobs):
    app.use(corpus_of("a b c\nb a c"))
    with app.session.shelf.one_change():
        entries = [app.session.shelf.add("witten-bell") for _ in range(11)]
    panel = app.window.shelf
    assert 0 < len(panel.cards) < 11
    app.wait(lambda: len(panel.cards) == 11)
    app.settle()
    assert sorted(entries, key=lambda entry: panel.cards[entry].y()) == entries
    app.go("next-word/generate")
    assert len(app.figure.figures) == 9 and "first 9 of the 11 ticked" in app.figure.subtitle
    page = app.go("sentences/score")
    app.wait(lambda: len(page.panel.figures) and len(page.panel.figures[0].series) == 11)
    assert jobs.count("score_stimuli") == 5


def test_a_long_context_is_read_in_a_worker(app, jobs):
    app.use(corpus_of("one two three"), "witten-bell", context="one two")
    short = app.figure.series[0]
    assert "next_word" not in jobs
    app.window.context.setText("three " * 150 + "one two")
    assert app.figure.series[0].keys[0].word == short.keys[0].word
    app.window.services.follow(app.figure.series[0].keys[0])
    app.settle()
    assert app.window.why.written.working.probability == pytest.approx(short.keys[0].working().probability)
    assert {"next_word", "working_and_counts"} <= set(jobs)


def test_a_script_may_end_with_its_window_open():
    ended = subprocess.run([sys.executable, "-c", _LEFT_OPEN], capture_output=True, text=True, check=True)
    assert "already deleted" not in ended.stderr
