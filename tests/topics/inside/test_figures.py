import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.topics.inside.prediction_figure import PredictionOptions, firing_features
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.shares import moved
from tests.helpers import SAM, corpus_of, trained
from tests.models.maxent.test_model import RICHEST


@pytest.mark.parametrize("settings", [{"order": 1}, RICHEST | {"class_lists": "who: I Sam"}])
def test_the_bars_give_the_probability_of_every_word(settings):
    named_model = NamedModel("Maxent", 0, trained(corpus_of(SAM), "maxent", **settings))
    for word, p in named_model.model.predict("Sam I am", 0):
        figure = firing_features(named_model, "Sam I am", PredictionOptions(word))
        (*weights, score), masses = (plot.series[0].values for plot in figure.figures)
        assert len(weights) <= 10
        assert sum(weights) == pytest.approx(score)
        assert np.exp(score) / sum(masses) == pytest.approx(p, rel=1e-5)
    with pytest.raises(UserError, match="never predicted"):
        firing_features(named_model, "", PredictionOptions("<s>"))


def test_moving_one_weight_keeps_the_others_in_proportion():
    assert moved(np.array([0.2, 0.2, 0.6]), 0, 0.6) == pytest.approx([0.6, 0.1, 0.3])
    assert moved(np.array([1.0, 0, 0]), 0, 0.6) == pytest.approx([0.6, 0.2, 0.2])
