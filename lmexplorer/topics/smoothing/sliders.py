"""The numbers of a smoother that a slider can move. They come from its declared settings."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.settings import Field
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.models.ngram.statistics import has_counts
from lmexplorer.topics.shares import moved


@dataclass(frozen=True)
class SliderSetting:
    field: Field
    """A single number with both bounds, under the name of its setting."""
    value: float | None
    index: int | None = None
    """Its place, if the setting has several numbers."""


def slider_settings(model: Model) -> list[SliderSetting]:
    if not (isinstance(model, Smoother) and has_counts(model)):
        return []
    found = []
    for name, field in model.settings.fields().items():
        if name in NgramSettings.fields() or field.more or field.low is None or field.high is None:
            continue
        value = model.value_in_effect(name)
        if name in model.share_settings:
            value = _rounded(value)
        if field.many:
            found += [
                SliderSetting(model.part_of_setting(field, i), each, i) for i, each in enumerate(value or ())
            ]
        else:
            found.append(SliderSetting(field, value))
    return found


def _rounded(shares: Floats) -> list[float]:
    return [float(f"{share:.3g}") for share in shares]


def changes_for(
    model: Model, slider_setting: SliderSetting, value: float, under_way: Record | None = None
) -> Record:
    """The change of settings that moving one slider makes. Among shares, the others make room.

    `under_way` are earlier changes that the model may not have yet.
    """
    name = slider_setting.field.name
    if slider_setting.index is None:
        return {name: value}
    now = np.array([each.value for each in slider_settings(model) if each.field.name == name], float)
    if under_way and len(under_way.get(name, ())) == len(now):
        now = np.array(under_way[name], float)
    if isinstance(model, Smoother) and name in model.share_settings:
        values = _rounded(moved(now, slider_setting.index, value))
    else:
        values = now.round(3).tolist()
    values[slider_setting.index] = value
    return {name: values}
