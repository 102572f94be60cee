"""Files have decimal points wherever they are written."""

import csv
import locale

import pytest

import lmexplorer as lm


@pytest.fixture
def german():
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "de_DE.UTF-8")
    except locale.Error:
        pytest.skip("this system has no German locale")
    yield
    locale.setlocale(locale.LC_NUMERIC, before)


def test_arpa_and_csv_under_a_german_locale(german, tmp_path):
    model = lm.train(lm.corpus_from(["red fox runs", "blue fox sleeps"]), "witten-bell")
    model.save(tmp_path / "m.arpa")
    assert "," not in (tmp_path / "m.arpa").read_text("utf-8").partition("\\data\\")[2]
    assert lm.load_model(tmp_path / "m.arpa").score("red fox").bits == pytest.approx(
        model.score("red fox").bits
    )
    lm.plot.next_word(model, "red").save(tmp_path / "next.csv")
    _, (word, probability), *_ = csv.reader((tmp_path / "next.csv").read_text("utf-8-sig").splitlines())
    assert (word, pytest.approx(float(probability))) == model.predict("red")[0]
