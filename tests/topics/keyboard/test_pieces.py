"""Typing with a subword model."""

import threading

import pytest

from lmexplorer.models.whole_words.piece_kinds import PieceKinds
from lmexplorer.topics.keyboard.abbreviations import expand
from lmexplorer.topics.keyboard.simulator import SimulationSettings, simulate
from lmexplorer.topics.keyboard.suggester import Suggester
from tests.helpers import trained
from tests.subwords import FixedPieces, subword_corpus

TEXT = "we saw the catalogue\nwe saw the catalogue\nwe saw the cat\nwe left Paris\n我们喜欢猫"


@pytest.fixture(params=[0, 5, 100])
def model(request):
    return trained(subword_corpus(TEXT, merges=request.param), "mle", order=9)


def offers(suggester, text):
    suggester.move(text)
    return {each.text: each.probability for each in suggester.suggestions()}


def test_whole_words_are_completed_from_pieces(model):
    suggester = Suggester(model)
    assert offers(suggester, "We saw the ") == pytest.approx({"catalogue": 2 / 3, "cat": 1 / 3})
    assert offers(suggester, "We saw the cata") == pytest.approx({"catalogue": 2 / 3})
    assert suggester.suggestions()[0].working().probability == pytest.approx(2 / 3)
    assert list(offers(suggester, "We left p")) == ["Paris"]
    assert list(offers(suggester, "我们")) == ["喜"]


def test_a_known_sentence_takes_a_key_a_word(model):
    assert simulate(model, "we saw the catalogue", SimulationSettings(learn=False)).keys == 4
    assert expand(model, [], "", "we s th catal") == "We saw the catalogue"


def test_the_short_search_of_a_large_model_still_finishes_the_likeliest_word(monkeypatch):
    model = trained(subword_corpus(TEXT, merges=0), "mle", order=9)
    monkeypatch.setattr(PieceKinds.of(model.vocabulary), "has_most_words", True)
    suggester = Suggester(model)
    offers(suggester, "We left p")
    assert list(offers(suggester, "We left pa")) == ["Paris"]


def test_a_typed_capital_must_match(tmp_path):
    suggester = Suggester(FixedPieces(tmp_path, {"▁the": 0.6, "▁": 0.2, "The": 0.2}))
    assert next(iter(offers(suggester, "a t"))) == "the"
    assert next(iter(offers(suggester, "a T"))) == "The"


def test_a_slow_model_delays_no_key(tmp_path):
    model, may_answer, progress = (
        FixedPieces(tmp_path, {"▁cat": 0.7, "▁the": 0.3}),
        threading.Event(),
        threading.Event(),
    )
    model.distribution = lambda context: may_answer.wait(30) and model.p
    suggester = Suggester(model)
    suggester.predictor.work_in_background(progress.set)
    assert offers(suggester, "the ") == offers(suggester, "a ") == {}
    may_answer.set()
    while not (found := offers(suggester, "a ")):
        assert progress.wait(30)
        progress.clear()
    assert list(found) == ["cat", "the"]
    may_answer.clear()
    assert list(offers(suggester, "a t")) == ["the"]
    may_answer.set()
