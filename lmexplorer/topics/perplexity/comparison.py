"""Which models may be ranked against each other, and how each stands against a reference."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from lmexplorer.models.base import Model
from lmexplorer.topics.perplexity.scoring import Scored


class Standing(NamedTuple):
    reference: int
    """The number of the model that it is measured against, which may be its own."""
    change: float
    """Its perplexity over the reference's, less 1."""
    p: float


def comparable_groups(models: Sequence[Model]) -> list[list[int]]:
    """The numbers of the models that have a perplexity, grouped by vocabulary."""
    groups: list[list[int]] = []
    for n, model in enumerate(models):
        if model.normalised:
            same = (group for group in groups if models[group[0]].vocabulary.comparable(model.vocabulary))
            if (group := next(same, None)) is None:
                groups.append(group := [])
            group.append(n)
    return groups


def standings(
    models: Sequence[Model], scores: Sequence[Scored | None], reference: int | None = None
) -> dict[int, Standing]:
    """Each finite model against `reference`, or else against the best, within its own vocabulary."""
    found = {}
    for group in comparable_groups(models):
        finite = {n: each for n in group if (each := scores[n]) and math.isfinite(each.score.perplexity)}
        if len(finite) > 1:
            chosen = (
                reference if reference in finite else min(finite, key=lambda n: finite[n].score.perplexity)
            )
            base = finite[chosen]
            for n, each in finite.items():
                assert each.resampled and base.resampled
                change = each.score.perplexity / base.score.perplexity - 1
                found[n] = Standing(chosen, change, each.resampled.p_value(base.resampled))
    return found
