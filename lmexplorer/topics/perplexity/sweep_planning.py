"""What can be swept, for which models, and over which values."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Field, Settings, setting
from lmexplorer.models.ngram.interpolation import InterpolationSettings
from lmexplorer.models.ngram.smoother import OrderSettings
from lmexplorer.models.registry import model_type, names, trainable_type
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading
from lmexplorer.topics.perplexity.sweep import MERGES, SIZE, Candidate, SweepPlan, SweptValue

_MOST_VALUES = 200
_MOST_SLOWDOWN = 5
_ORDERS = (1, 2, 3, 4, 5)


@dataclass(frozen=True)
class _TrainingSize(Settings):
    training_size: float = setting(
        1.0, "The share of the training text that is used: 1 is all of it.", low=0.001, high=1, log=True
    )


_MERGES = replace(
    Reading.fields()[MERGES],
    help="The corpus is read as subwords with this many merges. Points are ranked by bits per character.",
)


def field_of(variable: str, candidate: Candidate) -> Field | None:
    """The declaration of what is swept, if this model has it."""
    if variable == SIZE:
        # The members of a mixture are already trained, on all the text.
        return None if candidate.members else _TrainingSize.fields()[SIZE]
    if variable == MERGES:
        return None if candidate.members else _MERGES
    found = candidate.settings.fields().get(variable)
    return found if found and _can_be_swept(found) else None


def _can_be_swept(field: Field) -> bool:
    return field.numeric or (bool(field.choices) and not field.many)


def variables(candidates: Iterable[Candidate]) -> dict[str, Field]:
    """Everything that can be swept for any of these models, order and training size first."""
    found: dict[str, Field] = {"order": OrderSettings.fields()["order"], **_TrainingSize.fields()}
    found[MERGES] = _MERGES
    fields = [
        field for each in candidates for field in each.settings.fields().values() if _can_be_swept(field)
    ]
    for field in sorted(fields, key=lambda field: field.more):
        found.setdefault(field.name, field)
    return found


def every_kind() -> list[Candidate]:
    """Each kind of model that has a perplexity, with its default settings."""
    kinds = (trainable_type(name) for name in names())
    return [Candidate(kind.name, kind.settings_type(), -1) for kind in kinds if kind.normalised]


def distinct(variable: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Those that have the variable, less any that differ from an earlier one in nothing else."""
    found: dict[object, Candidate] = {}
    for each in candidates:
        if variable == "order" and isinstance(each.settings, InterpolationSettings):
            # Typed weights fit one order only, so EM finds them all along the curve.
            each = replace(each, settings=each.settings.replace(weights=None))
        if field_of(variable, each):
            rest = tuple(item for item in each.settings.values().items() if item[0] != variable)
            found.setdefault((each.name, rest, each.members), each)
    return list(found.values())


def usual_values(variable: str, candidate: Candidate, corpus: Corpus) -> list[SweptValue]:
    """Values to start from. Those that would take far longer than the model does now are left out."""
    field = field_of(variable, candidate)
    assert field is not None
    values = _spread(field, (1, 3) if candidate.quick else (1,))
    if candidate.quick:
        return values

    def seconds(settings: Settings) -> float:
        return candidate.kind.estimate(corpus, settings).seconds

    longest = _MOST_SLOWDOWN * max(seconds(candidate.settings), 1)
    return [value for value in values if seconds(candidate.at(variable, value)) <= longest]


def _spread(field: Field, mantissas: Sequence[int]) -> list[SweptValue]:
    if field.choices:
        return list(field.choices)
    if field.name == "order":
        return list(_ORDERS)
    if field.name == SIZE:
        return [0.01, 0.03, 0.1, 0.3, 1]
    if field.name == MERGES:
        return [10, 100, 300, 1000, 3000, 10_000]
    low, high = field.low or 0, field.high or 100
    if field.name == "seed":
        return list(range(5))
    if field.type is int and high - low <= 20:
        return list(range(int(low), int(high) + 1))
    if field.type is int and math.log2(high).is_integer():  # the size of a network
        powers = (2**exponent for exponent in range(0, 31, 1 if high <= 32 else 2))
        return [power for power in powers if low <= power <= high]
    if field.type is float and not field.log:
        return [float(f"{value:.2g}") for value in np.linspace(low, high, 11)]
    low = low or high * 1e-6
    ladder = (float(f"{m}e{e}") for e in range(math.floor(math.log10(low)), 10) for m in mantissas)
    return [field.type(value) for value in ladder if low <= value <= high and field.type(value) == value]


def plan(variable: str, typed: str, candidates: Sequence[Candidate], taken: Iterable[int] = ()) -> SweepPlan:
    """A sweep over typed values, such as "1-5" or "rotary, none". New models avoid `taken` styles."""
    if not candidates:
        raise UserError("Tick at least one model.")
    if re.search(r"\d,0\d", typed):
        raise UserError("Commas separate the values: write 1000 or 0.05, not 1,000 or 0,05.")
    words: list[str] = []
    for word in re.sub(r"(?<=\d)\s*(?:to|–|-)\s*(?=\d)", "–", typed).replace(",", " ").split():
        if stretch := re.fullmatch(r"(\d{1,9})–(\d{1,9})", word):
            words += map(str, range(int(stretch[1]), int(stretch[2]) + 1)[: _MOST_VALUES + 1])
        else:
            words.append(word)
    if not 0 < len(words) <= _MOST_VALUES:
        raise UserError(f"Give from 1 to {_MOST_VALUES} values, such as “1-5” or “0.1, 0.5, 1”.")
    fields = [field for each in candidates if (field := field_of(variable, each))]
    values = list(dict.fromkeys(field.parse(word) for field in fields for word in words))
    if None in values:
        raise UserError("The values must be numbers.")
    if not any(field.choices for field in fields):  # choices stay in the order given
        values.sort()
    used = set(taken)
    free = (style for style in count() if style not in used)
    styled = [each if each.style >= 0 else replace(each, style=next(free)) for each in candidates]
    return SweepPlan(variable, values, styled)


def order_sweep(candidates: Iterable[Candidate]) -> SweepPlan:
    """What is shown unasked: the n-gram models among these, which are quick, or else Kneser-Ney."""
    quick = [each for each in candidates if each.quick]
    fallback = Candidate("modified-kneser-ney", model_type("modified-kneser-ney").settings_type(), -1)
    return SweepPlan("order", _ORDERS, distinct("order", quick) or [fallback])
