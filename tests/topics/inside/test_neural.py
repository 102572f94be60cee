import numpy as np
import pytest

from lmexplorer.core.files import bundled
from lmexplorer.models.neural.layers import BLANK
from lmexplorer.topics.inside import neural as inside
from tests.helpers import corpus_of, ids_of, trained

COLOURS = {"red", "yellow", "green", "blue"}


@pytest.fixture(scope="module", params=["lstm", "feedforward"])
def model(request):
    return trained(corpus_of((bundled("corpora") / "colours.txt").read_text("utf-8")), request.param)


def nearest_on(chart, word):
    distances = np.linalg.norm(chart.points - chart.points[chart.words.index(word)], axis=1)
    return [chart.words[n] for n in np.argsort(distances)[1:]]


def test_a_colour_is_nearest_to_the_other_colours(model):
    found = inside.neighbours(model, model.vocabulary.index["red"], 5)
    assert {n.word for n in found[:3]} == COLOURS - {"red"}
    assert 1 >= found[0].cosine >= found[4].cosine


def test_the_map_keeps_neighbours_together(model):
    chart = inside.embedding_map(model)
    assert chart.words == model.vocabulary.words[3:]
    assert np.abs(chart.points).max() == pytest.approx(1)
    assert set(nearest_on(chart, "red")[:3]) == COLOURS - {"red"}


def test_a_searched_word_joins_the_map_and_moves_nothing(model):
    base, hen = inside.embedding_map(model, model.vocabulary.index["hen"] - 3), model.vocabulary.index["hen"]
    chart = inside.with_words(model, base, [hen, hen, base.ids[0]])
    assert chart.words == [*base.words, "hen"]
    assert np.array_equal(chart.points[:-1], base.points)
    assert nearest_on(chart, "hen")[0] in {"cat", "dog", "fox"}


@pytest.mark.parametrize("text", ["a", "a b", "a b c"])
def test_a_tiny_vocabulary_has_a_map(text):
    chart = inside.embedding_map(trained(corpus_of(text), "feedforward"))
    assert chart.points.shape == (len(text.split()), 2)
    assert np.isfinite(chart.points).all()


def test_influence_is_what_blanking_a_word_does(model):
    context, fence = ids_of(model, "the dog runs\nwe painted the")[:-1], model.vocabulary.index["fence"]
    found = inside.influences(model, context, fence)
    assert [i.position for i in found] == list(range(4 if model.window else 0, 7))
    for influence in found:
        blanked = context.copy()
        blanked[influence.position] = BLANK
        assert influence.probability == pytest.approx(model.distribution(blanked)[fence], rel=1e-4)
    painted = found[-2]
    assert painted.word == "painted"
    assert painted.bits == pytest.approx(
        np.log2(model.distribution(context)[fence] / painted.probability), abs=1e-4
    )
    assert painted.bits > abs(found[0].bits)
    assert inside.influences(model, context[:0], fence) == []
