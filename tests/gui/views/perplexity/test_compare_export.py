import csv
import io
from dataclasses import replace

import pytest

from tests.helpers import corpus_of, random_text

LONG = "a-novel-with-a-very-long-title-indeed-chapters-1-to-9.txt"


def test_a_csv_has_each_number_in_a_column_of_its_own(app, tmp_path):
    app.use(corpus_of(random_text(1), dev=0.2), "kneser-ney", "add-lambda")
    app.go("perplexity/compare")
    best, other = csv.DictReader(io.StringIO(app.export(tmp_path / "t.csv").decode("utf-8-sig")))
    low, bits, high = (float(other[f"Bits per character{end}"]) for end in (": 95% low", "", ": 95% high"))
    assert low < bits < high and 0 < float(other["Bits per character: p"]) < 0.05
    change = bits / float(best["Bits per character"]) - 1
    assert float(other["Bits per character: change"]) == pytest.approx(change)
    assert (best["Bits per character: verdict"], best["Bits per character: p"]) == ("best", "")


def test_a_long_file_name_is_shortened_and_still_leads_to_its_text(app):
    app.use(corpus_of(random_text(1), dev=0.2), "kneser-ney")
    first = app.session.project.current
    app.session.corpora.add(replace(corpus_of(random_text(2)), name=LONG))
    app.session.corpora.pick(first)
    page = app.go("perplexity/compare")
    assert app.figure.column("Text") == ["Dev text", "a-novel-with-a-very-long-t…"]
    page.canvas.clicked.emit(app.figure.keys[1])
    assert page.shared["text"] == LONG


def test_no_texts_are_offered_once_the_corpus_has_gone(app):
    app.use(corpus_of(random_text(1), dev=0.2), "witten-bell")
    page = app.go("perplexity/compare")
    assert page.choices.actions()
    app.session.corpora.remove(app.session.project.current)
    app.settle()
    assert not page.choices.actions()
