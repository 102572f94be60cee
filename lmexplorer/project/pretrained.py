"""Pretrained models in a project: the sample that they score unasked, and weights that are missing."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from lmexplorer.models.base import Model
from lmexplorer.text.splits import Part

if TYPE_CHECKING:
    from lmexplorer.models.pretrained.reference import Reference

SAMPLE_BYTES = 8_000
"""A few seconds' work for GPT-2, where a whole dev text can take many minutes."""
_samples: WeakKeyDictionary[Part, Part] = WeakKeyDictionary()


def sample_of(part: Part) -> Part:
    """The first sentences of a long text, and at least one. A short text is its own sample."""
    if part not in _samples:
        kept = np.cumsum(part.written.stops - part.written.starts) <= SAMPLE_BYTES
        kept[:1] = True
        if kept.all():
            return part
        _samples[part] = part.only(kept)
    return _samples[part]


def is_short(part: Part) -> bool:
    """A sample is not, if its one sentence is very long."""
    return bool((part.written.stops - part.written.starts).sum() <= SAMPLE_BYTES)


def sample_name(sample: Part) -> str:
    return "first sentence" if len(sample) == 1 else f"first {len(sample):,} sentences"


def references(model: Model) -> list["Reference"]:
    """Those of a pretrained model, or of the pretrained members of a mixture."""
    if not model.is_pretrained:
        return []
    from lmexplorer.models.pretrained.model import PretrainedModel  # late, since it is slow to import

    if isinstance(model, PretrainedModel):
        return [model.reference]
    return [reference for member in model.members for reference in references(member)]


def missing_reference(model: Model | None) -> "Reference | None":
    return next((each for each in references(model) if not each.is_cached), None) if model else None
