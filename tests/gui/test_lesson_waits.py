"""A step whose numbers are not there yet: a model is training, or has to be downloaded."""

import pytest

import lmexplorer
from lmexplorer.project.lessons.lesson import Lesson, LessonModel, LessonStep
from tests.checkpoints import write_checkpoint

REVISION = "a" * 40


@pytest.fixture(autouse=True)
def hub_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return tmp_path / "hub"


def put_in_cache(cache):
    folder = cache / "models--openai-community--gpt2"
    (folder / "refs").mkdir(parents=True)
    (folder / "refs" / "main").write_text(REVISION)
    return write_checkpoint(folder / "snapshots" / REVISION)


def begin(app, model):
    numbers = {"foxes": ["count", "fox"], "bits": ["surprisal", "slow", "red fox", "fox"]}
    text = "There are {foxes} foxes.\n\nOne costs {bits} bits.\n\nSo it goes."
    step = LessonStep("Foxes", "toy", "next-word/distribution", text, "Look.", numbers=numbers)
    app.window.lesson_player.begin(Lesson("Mine", [step], {"counts": LessonModel("mle"), "slow": model}))
    return app.window.lesson


def test_a_step_shows_whole_paragraphs_and_says_what_it_waits_for(app):
    panel = begin(app, LessonModel("feedforward", "Network", {"epochs": 10_000, "size": 256}))
    assert panel.prose.toPlainText() == "Foxes" and "corpus" in panel.waiting.text.text()
    entry = app.session.project.entries[1]
    app.wait(lambda: entry.model and "foxes" in panel.prose.toPlainText())
    assert panel.prose.toPlainText() == "Foxes\nThere are 2 foxes."
    assert panel.waiting.bar.isVisible() and "Waiting for “Network” to train" in panel.waiting.text.text()

    app.session.shelf.stop(entry)
    app.settle()
    assert panel.prose.toPlainText().endswith("bits.\nSo it goes.\nTry: Look.")
    assert not panel.waiting.isVisible()

    app.press("Next")
    assert "all the steps\nFoxes\nThe end." in panel.prose.toPlainText() and not panel.next.isVisible()


def test_a_pretrained_model_is_downloaded_only_on_request(app, hub_cache):
    panel = begin(app, LessonModel("hf:openai-community/gpt2"))
    app.settle()
    app.wait(panel.waiting.download.isVisible)
    assert "549.5 MB" in panel.waiting.text.text() and len(app.session.project.entries) == 1
    assert panel.prose.toPlainText() == "Foxes\nThere are 2 foxes.\nSo it goes.\nTry: Look."

    app.press("Download GPT-2")
    message = app.dialog()
    assert "Cannot download" in message.text()
    message.accept()
    app.wait(panel.waiting.download.isVisible)

    put_in_cache(hub_cache)
    app.press("Download GPT-2")
    app.wait(lambda: "One costs" in panel.prose.toPlainText())
    assert not panel.waiting.isVisible()


def test_a_pretrained_model_that_is_on_the_computer_is_used_at_once(app, hub_cache):
    model = lmexplorer.load_model(put_in_cache(hub_cache))
    panel = begin(app, LessonModel("hf:openai-community/gpt2"))
    app.wait(lambda: "One costs" in panel.prose.toPlainText())
    expected = model.score("red fox").bits - model.score("red").bits
    assert panel.player.values["bits"] == pytest.approx(expected, rel=1e-4)
    panel.player.move_by(0)
    app.settle()
    assert [entry.label for entry in app.session.project.entries][1:] == ["GPT-2"]
