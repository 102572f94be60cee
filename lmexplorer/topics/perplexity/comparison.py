"""Which models may be ranked against each other, and how each stands against a reference."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lmexplorer.models.base import Model
from lmexplorer.models.score import Score
from lmexplorer.topics.perplexity.scoring import Scored


class PairedTest(NamedTuple):
    reference: int
    """The number of the model that it is measured against, which may be its own."""
    change: float
    """Its perplexity over the reference's, less 1."""
    p: float


class Leaders(NamedTuple):
    """The numbers of the models of lowest perplexity. Only one that leads both ways is called the best."""

    with_unknown: int
    without_unknown: int

    @property
    def agree(self) -> bool:
        return self.with_unknown == self.without_unknown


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


def ranked_groups(models: Sequence[Model], scores: Sequence[Score | None]) -> list[dict[int, Score]]:
    """The finite scores by the model's number, for each vocabulary that has two or more of them."""
    groups = [
        {n: score for n in group if (score := scores[n]) and math.isfinite(score.perplexity)}
        for group in comparable_groups(models)
    ]
    return [group for group in groups if len(group) > 1]


def leaders_of(group: Mapping[int, Score]) -> Leaders:
    lowest = min(group, key=lambda n: group[n].perplexity)
    ahead = [n for n in group if group[n].known_perplexity < group[lowest].known_perplexity]
    return Leaders(lowest, min(ahead, key=lambda n: group[n].known_perplexity, default=lowest))


def paired_tests(
    models: Sequence[Model], scored: Sequence[Scored | None], reference: int | None = None
) -> dict[int, PairedTest]:
    """Each finite model against `reference`, or else against the lowest, within its own vocabulary."""
    draws = {n: each.resampled for n, each in enumerate(scored) if each and each.resampled}
    tests = {}
    for group in ranked_groups(models, [each.score if each else None for each in scored]):
        base = reference if reference in group else leaders_of(group).with_unknown
        for n, score in group.items():
            change = score.perplexity / group[base].perplexity - 1
            tests[n] = PairedTest(base, change, draws[n].p_value(draws[base]))
    return tests
