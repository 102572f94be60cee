"""P(class), as a user types it."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.topics.labs.classifying.reading import label_key, listed

_NUMBER = r"\d*\.?\d+(?:/0*[1-9]\d*)?%?"
_ITEM = re.compile(rf"\s*(?:([^=]+?)\s*=\s*)?({_NUMBER})\s*(?:[,;\s]|$)")
_ROUNDING = 0.011
"""So that 0.33 three times is a whole."""


def _class_named(name: str, labels: Sequence[str]) -> int:
    """A class by its name, or by a part of it that no other has."""
    keys, wanted = [label_key(label) for label in labels], label_key(name)
    found = [i for i, key in enumerate(keys) if wanted == key] or [
        i for i, key in enumerate(keys) if wanted in key
    ]
    if len(found) != 1:
        raise UserError(f"The prior must name one class, not {name!r}. They are {listed(labels, 12)}.")
    return found[0]


def read_prior(typed: str | None, labels: Sequence[str], shares: Floats) -> Floats:
    """Each class's probability. Those that are not given divide the rest by their `shares` of the texts."""
    if typed is None:
        return shares
    if typed.strip().lower() == "equal":
        return np.full(len(labels), 1 / len(labels))
    items = _ITEM.findall(typed)
    if _ITEM.sub("", typed).strip() or len(items) > len(labels):
        raise UserError(f"The prior must be like 0.7, {labels[0]}=0.7 or equal, not {typed!r}.")
    prior = np.full(len(labels), np.nan)
    for place, (name, number) in enumerate(items):
        top, _, bottom = number.rstrip("%").partition("/")
        value = Fraction(top) / int(bottom or 1) / (100 if number.endswith("%") else 1)
        if not 0 < value < 1:
            raise UserError(f"A prior must be above 0 and below 1, not {number}.")
        prior[_class_named(name, labels) if name else place] = value
    missing, rest = np.isnan(prior), 1 - np.nansum(prior)
    if missing.any() and rest > 1e-9:
        prior[missing] = rest * shares[missing] / shares[missing].sum()
    elif missing.any() or abs(rest) > _ROUNDING:
        raise UserError("The priors must add up to 1, with some for every class.")
    return np.asarray(prior / prior.sum())
