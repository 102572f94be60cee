"""The numbers of a smoother that a slider can move. They come from its declared settings."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.settings import Field
from lmexplorer.models.base import Model
from lmexplorer.models.ngram.absolute import AbsoluteDiscounting
from lmexplorer.models.ngram.add_lambda import AddLambda
from lmexplorer.models.ngram.explanation import order_name
from lmexplorer.models.ngram.interpolation import Interpolation
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.models.ngram.statistics import has_counts
from lmexplorer.topics.shares import moved


@dataclass(frozen=True)
class Dial:
    field: Field
    """A single number with both bounds, under the name of its setting."""
    value: float | None
    index: int | None = None
    """Its place, if the setting has several numbers."""


def dials(model: Model) -> list[Dial]:
    if not (isinstance(model, Smoother) and has_counts(model)):
        return []
    found = []
    for name, field in model.settings.fields().items():
        if name in NgramSettings.fields() or field.more or field.low is None or field.high is None:
            continue
        value = _in_effect(model, field)
        if not field.many:
            found.append(Dial(field, value))
        for i, each in enumerate(value or () if field.many else ()):
            label, high = f"{field.label} {i + 1}", field.high
            if isinstance(model, Interpolation):
                label = order_name(model.order - i).capitalize() if i < model.order else "Uniform"
            elif isinstance(model, AbsoluteDiscounting):
                label, high = f"Discount {i + 1}" + "+" * (i + 1 == len(value)), i + 1
            found.append(Dial(replace(field, many=False, label=label, high=high), each, i))
    return found


def _in_effect(model: Smoother, field: Field) -> Any:
    """A setting's value or, if it is on auto, what that came to at the top order."""
    value = getattr(model.settings, field.name)
    if isinstance(model, Interpolation) and field.name == "weights":
        return _rounded(np.array(model.parameters[::-1]) / sum(model.parameters))
    if value is None and isinstance(model, AbsoluteDiscounting):
        return model.parameters[-1] if field.many else model.parameters[-1][0]
    return model.parameters if value is None and isinstance(model, AddLambda) else value


def _rounded(shares: Floats) -> list[float]:
    return [float(f"{share:.3g}") for share in shares]


def turned(model: Model, dial: Dial, value: float) -> dict[str, Any]:
    """The change of settings that moving one dial makes. Interpolation's other weights make room."""
    name = dial.field.name
    if dial.index is None:
        return {name: value}
    now = np.array([each.value for each in dials(model) if each.field.name == name], float)
    values = (
        _rounded(moved(now, dial.index, value)) if isinstance(model, Interpolation) else now.round(3).tolist()
    )
    values[dial.index] = value
    return {name: values}
