"""What a page says and offers when no ticked model suits it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from lmexplorer.gui.services import Services
from lmexplorer.models.base import Model
from lmexplorer.models.registry import model_type


class Advice(NamedTuple):
    sentence: str
    button: str | None = None
    action: Callable[[], object] | None = None


def way_to_a_model(services: Services, accept: Callable[[Model], bool], kind: str, need: str) -> Advice:
    """To wait for, train or tick a model that is on the shelf, or else to add one of that `kind`."""
    project, shelf = services.session.project, services.session.shelf
    likely = [
        e for e in project.in_shelf_order() if e.name == kind or not need or (e.model and accept(e.model))
    ]
    elsewhere = project.entries_elsewhere()
    likely = [entry for entry in likely if entry.ticked or entry not in elsewhere]
    for entry in sorted(likely, key=lambda entry: not entry.ticked):
        if entry.status in ("training", "waiting") and entry.ticked:
            return Advice(f"{'Loading' if entry.imported else 'Training'} {entry.label}…")
        if entry.status == "stale":
            return Advice("The corpus has changed.", "Retrain the models", shelf.retrain_stale)
        if entry.status == "untrained":
            sentence = need or "No model has been trained yet."
            return Advice(sentence, f"Train {entry.label}", partial(shelf.train, entry))
        if entry.named_model and not entry.ticked:
            sentence = need or "No model is ticked."
            return Advice(sentence, f"Tick {entry.label}", partial(shelf.tick, entry, True))
    offer = f"Add {model_type(kind).title}…" if need else "Add a model…"
    return Advice(need or "There is no model yet.", offer, lambda: services.add_model.emit(kind))
