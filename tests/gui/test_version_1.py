"""A project of format version 1 opens whole, with the numbers that the release which saved it showed.

`whole.lmxp` was made in that release's window, on the bundled messages, and `whole.json` has what the window
showed when it opened the file again. Neither can be made anew by today's program.
"""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest

import lmexplorer

FOLDER = Path(__file__).parents[1] / "project" / "version-1"
SHOWN = json.loads((FOLDER / "whole.json").read_text("utf-8"))
PAGES = {
    "next word": "next-word/distribution",
    "sweep": "perplexity/sweep",
    "size": "smoothing/size",
    "prior": "perplexity/prior",
    "added text": "perplexity/compare",
    "drawn chain": "markov/draw",
    "transliteration": "labs/transliteration",
    "tagging": "labs/tagging",
    "classifying": "labs/classifying",
    "hypotheses": "sentences/hypotheses",
}
# These two are of a hypothesis with an unknown word, which now pays for its spelling.
SHOWN["pages"]["hypotheses"].remove(5.708359e-11)
SHOWN["pages"]["hypotheses"].remove(0.0005319939)
DATA_FIELDS = {"figures", "series", "columns", "values", "y", "arcs", "probability"}


def numbers_in(value):
    """Every float that a figure shows, however deep it lies."""
    if dataclasses.is_dataclass(value):
        return numbers_in([getattr(value, name) for name in DATA_FIELDS if hasattr(value, name)])
    if isinstance(value, list | tuple | np.ndarray):
        return [number for each in value for number in numbers_in(each)]
    return [float(value)] if isinstance(value, float | np.floating) else []


def missing(expected, figures):
    found = numbers_in(figures)
    return [number for number in expected if not np.isclose(found, number, rtol=1e-4, atol=0).any()]


def open_project(app, path):
    failures = []
    app.session.failed.connect(failures.append)
    app.session.open(path)
    app.settle()
    assert not failures


def check_the_shelf(project):
    assert [entry.label for entry in project.entries] == [model["label"] for model in SHOWN["models"]]
    for entry, shown in zip(project.entries, SHOWN["models"], strict=True):
        assert entry.model is not None
        assert (entry.status, entry.ticked) == (shown["status"], shown["ticked"])
        assert [member.label for member in entry.members] == shown["members"]
        if shown["dev perplexity"]:
            assert entry.dev.perplexity == pytest.approx(shown["dev perplexity"])


def check_the_pages(app):
    lost = {}
    for part, name in PAGES.items():
        page = app.go(name)
        if numbers := missing(SHOWN["pages"][part], page.figures()):
            lost[part] = numbers
        if part == "drawn chain":
            assert "0.6667" in app.figure.title and "1.1580" in app.figure.title
    assert not lost


def test_a_project_opens_whole_and_is_the_same_when_saved_again(app, tmp_path):
    again = tmp_path / "again.lmxp"
    for path in (FOLDER / "whole.lmxp", again):
        open_project(app, path)
        project = app.session.project
        check_the_shelf(project)
        assert app.window.context.text() == "see you"
        assert app.window.typing.editor.toPlainText() == "Thank you for the lovely "
        for figure, shown in zip(project.report.items, SHOWN["report"], strict=True):
            assert figure.title == shown["title"] and not missing(shown["numbers"], figure)
        check_the_pages(app)
        app.session.save(again)
        app.settle()


def test_a_character_model_gives_the_same_perplexity(tmp_path):
    (text := tmp_path / "text.txt").write_text("the big dog\n")
    model = lmexplorer.load_model(FOLDER / "characters.lmx")
    assert model.evaluate(text).perplexity == pytest.approx(SHOWN["character perplexity"])
