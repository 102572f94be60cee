"""What version 1 did not record about a model's training."""

import numpy as np

from lmexplorer.migration.models import upgrade_model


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
