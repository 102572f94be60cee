"""Which models may be ranked against each other, and how each stands against a reference."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lmexplorer.models.base import Model
from lmexplorer.models.scoring.score import Score
from lmexplorer.topics.perplexity.scoring import Accuracy, Scored


class TextResults(NamedTuple):
    """One text under every model. None is for what does not apply, or is still being worked out."""

    label: str
    scored: Sequence[Scored | None]
    accuracies: Sequence[Accuracy | None]
    sentences: int
    seen: int | None = None
    """How many of its sentences also occur in the training text of a ranked model, at the most."""
    learned_by: Sequence[int] = ()
    """The numbers of the models, from files or of other corpora, that were trained on sentences of it."""

    @property
    def held_out(self) -> bool:
        return self.seen != self.sentences

    @property
    def has_characters(self) -> bool:
        """False for a text that was rebuilt from its tokens."""
        return any(each and each.codes for each in self.scored)

    def ranked(self) -> list[Scored | None]:
        """Without the models that have learned it."""
        return [None if n in self.learned_by else each for n, each in enumerate(self.scored)]

    def ranked_scores(self) -> list[Score | None]:
        return [each.score if each else None for each in self.ranked()]


class ModelOnText(NamedTuple):
    """The key of a row or a bar, by their labels."""

    model: str
    text: str


class PairedTest(NamedTuple):
    reference: int
    """The number of the model that it is measured against, which may be its own."""
    change: float
    """Its figure over the reference's, less 1."""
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


def perplexity_tests(
    models: Sequence[Model], scored: Sequence[Scored | None], reference: int | None = None
) -> dict[int, PairedTest]:
    """Each finite model against `reference`, or else against the lowest, within its own vocabulary."""
    draws = {n: each.draws.per_token for n, each in enumerate(scored) if each and each.draws.per_token}
    tests = {}
    for group in ranked_groups(models, [each.score if each else None for each in scored]):
        base = reference if reference in group else leaders_of(group).with_unknown
        for n, score in group.items():
            change = score.perplexity / group[base].perplexity - 1
            tests[n] = PairedTest(base, change, draws[n].p_value(draws[base]))
    return tests


def character_tests(scored: Sequence[Scored | None], reference: int | None = None) -> dict[int, PairedTest]:
    """The same in bits per character, whatever the models' vocabularies."""
    draws = {
        n: each.draws.per_character for n, each in enumerate(scored) if each and each.draws.per_character
    }
    if len(draws) < 2:
        return {}
    base = reference if reference in draws else min(draws, key=lambda n: draws[n].mean)
    return {
        n: PairedTest(base, each.mean / draws[base].mean - 1, each.p_value(draws[base]))
        for n, each in draws.items()
    }


def best_in_perplexity(models: Sequence[Model], text: TextResults) -> list[int]:
    """The number of the best model of each vocabulary that has one."""
    leaders = map(leaders_of, ranked_groups(models, text.ranked_scores()))
    return [each.with_unknown for each in leaders if each.agree and text.held_out]


def best_model(models: Sequence[Model], text: TextResults) -> int | None:
    """The number of the one with the fewest bits per character, if it can fairly be called the best."""
    if not text.has_characters:
        best = best_in_perplexity(models, text)
        return best[0] if best and len(comparable_groups(models)) == 1 else None
    tests = character_tests(text.ranked())
    if not tests or not text.held_out:
        return None
    lowest = next(iter(tests.values())).reference
    groups = [group for group in ranked_groups(models, text.ranked_scores()) if lowest in group]
    return lowest if all(leaders_of(group).agree for group in groups) else None
