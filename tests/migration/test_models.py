"""What version 1 did not record about a model's training."""

from pathlib import Path

import numpy as np
import pytest

import lmexplorer
from lmexplorer.migration.models import upgrade_model

RELEASED = Path(__file__).parents[1] / "project" / "version-1"


def old_model(name, state, devs=(), notices=()):
    curve = [{"step": n, "seconds": n, "train": 9.0, "dev": dev} for n, dev in enumerate(devs)]
    training = {"corpus": "old", "seconds": 1.0, "notices": list(notices), "curve": curve}
    return {"name": name, "settings": {}, "training": training, "state": state}


def test_a_checkpoint_is_marked_as_stopped_at_its_best_point():
    training = upgrade_model(old_model("lstm", {"done": 0.4}, devs=[30, 20, 25]))["training"]
    assert training["stopped"] and [point["kept"] for point in training["curve"]] == [False, True, False]
    assert not upgrade_model(old_model("lstm", {"done": 1.0}))["training"]["stopped"]


def test_a_mixture_loses_the_order_of_its_dev_text_and_keeps_whether_it_was_tuned():
    state = {
        "members": [old_model("lstm", {"done": 0.5})],
        "caches": [],
        "weights": np.ones(2),
        "dev_probs": np.array([[0.3, 0.1, 0.2], [0.6, 0.4, 0.5]]),
    }
    new = upgrade_model(old_model("mixture", state))["state"]
    assert new["tuning_probs"].tolist() == [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]]
    assert new["held_out"] and new["members"][0]["training"]["stopped"]
    notice = "The mixture is not tuned: there is no dev text, only what its members have seen."
    assert not upgrade_model(old_model("mixture", state, notices=[notice]))["state"]["held_out"]


def test_a_mixture_of_a_pruned_and_a_quantised_model_and_a_cache_gives_the_figure_that_it_gave(tmp_path):
    # It reads `spaces`, and has the end symbol off.
    (path := tmp_path / "text.txt").write_text("I will see you at home\nThank you for the zebra\n")
    model = lmexplorer.load_model(RELEASED / "mixture.lmx")
    assert model.evaluate(path).perplexity == pytest.approx(29.467070171142296)


def test_a_text_that_stood_in_for_its_own_dev_text_is_not_called_dev():
    (point,) = lmexplorer.load_model(RELEASED / "tiny-lstm.lmx").training.curve
    assert point.train == pytest.approx(6.667467538447184) and point.dev is None
