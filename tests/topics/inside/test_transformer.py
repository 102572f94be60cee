"""Attention and the logit lens, against heads that are built by hand and the models' own distributions."""

import numpy as np
import pytest

import lmexplorer as lm
from lmexplorer import plot
from lmexplorer.figures.export import picture
from lmexplorer.figures.records import figure_from_record, figure_record
from lmexplorer.models.capabilities import HasAttention
from lmexplorer.text.text import END
from lmexplorer.topics.inside.attention import head_scores
from lmexplorer.topics.inside.neural import embedding_map, with_words
from lmexplorer.topics.inside.tokens import ChosenWord, tokens_of
from tests.checkpoints import tiny_pretrained
from tests.helpers import random_text


class HandBuilt(HasAttention):
    """One layer: a head that rests on the start, one that looks one back, and an induction head."""

    def __init__(self, vocabulary):
        self.vocabulary = vocabulary

    def last_inputs(self, context):
        return np.r_[END, context].astype(int)

    def attention(self, context):
        inputs = self.last_inputs(context).tolist()
        weights = np.zeros((1, 3, len(inputs), len(inputs)))
        for query, token in enumerate(inputs):
            first = inputs.index(token)
            for head, key in enumerate([0, max(query - 1, 0), first + 1 if first < query else 0]):
                weights[0, head, query, key] = 1
        return weights

    distribution = state = restore = None


@pytest.fixture(scope="module")
def trained():
    return lm.train(lm.corpus_from(random_text(0)), "transformer", width=24, layers=2, epochs=2)


@pytest.fixture(params=["trained", "gpt2", "llama"])
def model(request, trained, tmp_path):
    if request.param == "trained":
        return trained
    return tiny_pretrained(tmp_path / "checkpoint", request.param)


def test_each_search_finds_the_head_that_was_built_for_it(trained):
    built = HandBuilt(trained.vocabulary)
    assert head_scores(built, "previous token").tolist() == [[0, 1, 0]]
    assert head_scores(built, "copy a repeat").tolist() == [[0, 0, 1]]


def test_heads_that_look_everywhere_alike_score_one_over_the_place():
    flat = lm.train(lm.corpus_from("a b c " * 40), "transformer", width=24, layers=1, epochs=1)
    for name, weights in flat.network.weights.items():
        if "embedding" not in name:
            weights[...] = 0
    assert head_scores(flat, "copy a repeat") == pytest.approx((1 / 5 + 1 / 6 + 1 / 7) / 3)


def test_a_head_is_the_models_own(model):
    weights = model.attention(model.vocabulary.context("w1 w2"))
    figure = plot.attention(model, "w1 w2", layer=2, head=1)
    assert figure.tokens[0] == "<s>" and len(figure.tokens) == weights.shape[-1]
    assert figure.to_table().column("Attention") == pytest.approx(
        weights[1, 0][np.tril_indices(len(weights[1, 0]))]
    )
    every = plot.attention(model, "w1 w2", show="heads").to_table()
    assert sum(every.column("Attention")) == pytest.approx(np.prod(weights.shape[:3]))


def test_a_search_shows_its_best_head_on_a_repeat(model):
    best = plot.attention(model, "w1 w2", find="copy a repeat", show="heads").to_table().rows[0]
    figure = plot.attention(model, "w1 w2", find="copy a repeat")
    assert figure.title.endswith(f"layer {best['Layer']}, head {best['Head']}") and "twice" in figure.subtitle


@pytest.mark.parametrize("context", ["w1 w2", "w1 w2 w3. w4 " * 40])
def test_the_last_layer_is_the_models_prediction(model, context):
    ids = model.vocabulary.context(context)
    p = model.distribution(ids)
    assert plot.layers(model, context).to_table().rows[-1]["Probability"] == pytest.approx(p.max(), rel=1e-4)
    word = model.vocabulary.index[tokens_of(model.vocabulary, "w3")[0]]
    _, probability, rank, *_ = (
        plot.layers(model, context, show="rise", word="w3").to_table().rows[-1].values()
    )
    assert (probability, rank) == (pytest.approx(p[word], rel=1e-4), 1 + (p > p[word]).sum())
    assert len(plot.attention(model, context).tokens) <= 21


def test_an_earlier_place_is_the_prediction_after_a_shorter_context(trained):
    rise = plot.layers(trained, "w1 w2 w3", show="rise", word="w4", back=1)
    assert rise.series[0].y[-1] == pytest.approx(dict(trained.predict("w1 w2", top=0))["w4"], rel=1e-4)


@pytest.mark.parametrize("context", ["", "\n", "w1\n", "zzz"])
def test_they_are_never_blank_and_export_as_vectors(trained, context):
    for figure in (
        plot.attention(trained, context),
        plot.attention(trained, context, show="heads"),
        plot.layers(trained, context),
    ):
        svg = figure._repr_svg_()
        assert "<image" not in svg and "<text" in svg and len(figure.to_table())


@pytest.mark.parametrize("options", [{"focus": 2}, {"draw": "arcs"}, {"draw": "matrix"}, {"show": "heads"}])
def test_a_report_keeps_them_as_they_were_drawn(trained, options):
    figure = plot.attention(trained, "w1 w2 w3", **options)
    kept = figure_from_record(figure_record(figure))
    assert picture(kept, "png", dpi=40) == picture(figure, "png", dpi=40)
    assert kept.to_table().rows == figure.to_table().rows


def test_what_cannot_be_shown_is_refused(trained):
    with pytest.raises(lm.UserError, match="layers go up to 2"):
        plot.attention(trained, layer=3)
    with pytest.raises(lm.UserError, match="inside a transformer"):
        plot.layers(lm.train(lm.corpus_from("a b"), "mle"))


def test_a_clicked_piece_is_that_piece_and_a_typed_word_follows_a_space(model):
    vocabulary = model.vocabulary
    for token, word in enumerate(vocabulary.words):
        assert tokens_of(vocabulary, ChosenWord.of(vocabulary, token).word) == [word]
    if model.is_pretrained:
        assert tokens_of(vocabulary, "a")[0].startswith("▁")


def test_words_that_are_added_to_the_map_keep_apart(trained):
    base = embedding_map(trained, 4)
    added = with_words(trained, base, range(7, min(17, len(trained.vocabulary)))).points[4:]
    apart = np.abs(added[:, None] - added).max(axis=2) + np.eye(len(added))
    assert len(added) > 3 and apart.min() > 0.1
