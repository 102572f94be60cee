"""Models of format version 1."""

import numpy as np

from lmexplorer.core.store import Record
from lmexplorer.migration.text import upgrade_vocabulary


def upgrade_model_file(record: Record) -> Record:
    return {"vocabulary": upgrade_vocabulary(record["vocabulary"]), "model": upgrade_model(record["model"])}


def upgrade_model(model: Record) -> Record:
    """One model, from a model file or a project."""
    state, training = model["state"], model["training"]
    # A checkpoint had had only part of its training.
    stopped = state.get("done", 1) < 1
    if model["name"] == "mixture":
        state = _upgrade_mixture(state, training)
    curve = _with_kept_point(training["curve"], keeps_last=model["name"] == "maxent")
    if any("too little to hold out" in notice for notice in training["notices"]):
        curve = [point | {"dev": None} for point in curve]  # it was the training text
    return model | {"state": state, "training": training | {"curve": curve, "stopped": stopped, "seen": []}}


def _upgrade_mixture(state: Record, training: Record) -> Record:
    probs = state["dev_probs"]
    return {
        "members": [upgrade_model(member) for member in state["members"]],
        "caches": state["caches"],
        "weights": state["weights"],
        "tuning_probs": probs[:, np.lexsort(probs)],  # in the order of the dev text, they gave it away
        "held_out": not any(notice.startswith("The mixture is not tuned") for notice in training["notices"]),
    }


def _with_kept_point(curve: list[Record], keeps_last: bool) -> list[Record]:
    """A maximum-entropy model kept its last weights, and a neural model its best."""
    if not curve:
        return curve
    kept = curve[-1] if keeps_last else min(curve, key=lambda point: point["dev"])
    return [point | {"kept": point is kept} for point in curve]
