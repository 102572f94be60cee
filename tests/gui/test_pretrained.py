"""A pretrained model in the window: adding it, its card, long texts, and a project without its weights."""

from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

import lmexplorer
from lmexplorer.project import pretrained
from lmexplorer.project.jobs import Pool
from lmexplorer.topics.named_model import Probability
from tests.checkpoints import random_tensors, write_checkpoint
from tests.gui.driver import Driver


@pytest.fixture
def folder(tmp_path):
    return write_checkpoint(tmp_path / "private-folder" / "tiny", n_positions=64)


@pytest.fixture
def corpus():
    return lmexplorer.corpus_from([f"The cat sat on mat {n}." for n in range(200)], dev=0.2)


def pretrained_form(app):
    app.press("+ Add")
    dialog = app.dialog()
    app.select(dialog.kinds, "Pretrained (GPT-2…)")
    return dialog


def add_folder(app, folder):
    app.type(pretrained_form(app).pretrained.folder, str(folder))
    app.press("Add")
    app.settle()
    return app.window.shelf.cards.get(app.session.project.entries[-1])


def test_the_form_offers_three_models_and_checks_a_name(app):
    dialog = pretrained_form(app)
    form = dialog.pretrained
    assert form.offered["openai-community/gpt2"].text().startswith("GPT-2 · 549.5 MB · MIT licence")
    assert len(form.offered) == 3 and form.source() == "hf:openai-community/gpt2"
    app.type(form.name, "two words")
    assert not dialog.train.isEnabled() and "not a model's name" in dialog.estimate.text()
    app.type(form.name, "https://huggingface.co/owner/name")
    assert (form.source(), dialog.train.text()) == ("hf:owner/name", "Download")
    app.select(dialog.kinds, "Witten-Bell")
    assert dialog.train.text() == "Train" and not form.isVisible()
    app.press("Cancel")


def test_a_long_text_is_sampled_until_all_of_it_is_asked_for(app, corpus, folder, monkeypatch):
    monkeypatch.setattr(pretrained, "SAMPLE_BYTES", 100)
    app.use(corpus, "witten-bell")
    card = add_folder(app, folder)
    model, dev = lmexplorer.load_model(folder), corpus.parts["dev"]
    sample = model.score(pretrained.sample_of(dev))
    assert card.status.text() == f"Dev {sample.bits_per_character:.3f} bits per character"
    assert "first 4 sentences" in card.remark.text() and "may have seen" in card.remark.text()

    page = app.go("perplexity/compare")
    assert "Dev text (first 4 sentences)" in app.figure.title
    assert "tiny is pretrained" in app.figure.subtitle and "may have seen" in app.figure.caption
    app.press("Whole", page)
    assert app.figure.title.endswith("Dev text")
    assert app.figure.rows[1]["Bits per character"] == pytest.approx(model.score(dev).bits_per_character)


def test_a_folder_that_cannot_be_used_leaves_the_shelf_as_it_was(app, corpus, tmp_path):
    app.use(corpus, "witten-bell")
    add_folder(app, write_checkpoint(tmp_path, model_type="bert"))
    message = app.dialog()
    assert isinstance(message, QMessageBox) and "layout is bert" in message.text()
    message.accept()
    assert len(app.session.project.entries) == 1


def test_a_project_opens_without_the_weights_and_locates_them(app, corpus, folder, tmp_path, monkeypatch):
    app.use(corpus, "witten-bell", context="the cat")
    add_folder(app, folder)
    app.choose("File", "Save the project")
    app.pick_file(path := tmp_path / "work.lmxp")
    app.settle()
    assert b"private-folder" not in path.read_bytes()

    monkeypatch.setenv("LMEXPLORER_HOME", str(tmp_path / "another computer"))
    with closing(Pool()) as pool, closing(Driver(pool)) as other:
        other.session.open(path)
        other.settle()

        card = other.window.shelf.cards[other.session.project.entries[1]]
        assert card.status.text() == "Not on this computer" and not card.download.isVisible()
        assert "tiny" not in other.figure.caption
        other.press("Locate…", card)
        other.pick_file(write_checkpoint(tmp_path / "other", tensors=random_tensors("gpt2", seed=1)))
        other.settle()
        assert "another model" in card.remark.text()
        other.press("Locate…", card)
        other.pick_file(folder)
        other.settle()
        assert "bits per character" in card.status.text() and "tiny" in other.figure.caption
        assert other.crashes == []


def test_why_is_worked_out_in_a_worker_and_a_cleared_panel_stays_clear(app, folder, corpus):
    app.use(corpus)
    add_folder(app, folder)
    why, named_model = app.window.why, app.session.project.named_models()[0]
    key = Probability(named_model, named_model.model.vocabulary.context("The cat"), 70)
    why.explain(key)
    assert why.written is None
    app.settle()
    assert why.written.working.probability == pytest.approx(key.working().probability)
    why.explain(key)
    why.clear()
    app.settle()
    assert why.written is None


def test_a_suggestion_of_the_typing_pane_is_explained(app, folder, corpus):
    app.use(corpus)
    add_folder(app, folder)
    pane = app.window.typing
    app.type(pane.editor, "The ")
    app.wait(lambda: pane.strips[0].suggestions, 30)
    QTest.keyClick(pane.editor, Qt.Key.Key_F2)
    app.wait(lambda: app.window.why.written, 30)
    assert app.window.why.written.working.probability > 0
