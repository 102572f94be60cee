"""A mixture under the user's weights: its dev perplexity, and each part's share of the next word."""

from collections.abc import Sequence

import numpy as np

from lmexplorer.core import formats
from lmexplorer.figures.palette import FAINT, GREY, HIGHLIGHT, INK
from lmexplorer.figures.spec import Axis, Bars, Panels, Plot
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.mixture.model import Mixture
from lmexplorer.topics.inside.mixing import PreparedMixture
from lmexplorer.topics.named_model import NamedModel, NextToken, Probability, caption
from lmexplorer.topics.titles import quoted

_WORDS = 8
PartLabel = tuple[str, int]
"""A label and a style."""


def part_labels(mixture: Mixture, shelf: Sequence[NamedModel]) -> list[PartLabel]:
    """For each member and cache. A member that is on the shelf keeps its name and colour."""
    free = (
        style for style in range(len(shelf) + len(mixture.members)) if style not in {s.style for s in shelf}
    )
    result = []
    for member, label in zip(mixture.members, mixture.labels, strict=False):
        # A model that has been to a worker and back is a copy, so it is known by how it was made.
        same = [s for s in shelf if (s.model.name, s.model.settings) == (member.name, member.settings)]
        unused = [(s.label, s.style) for s in same if (s.label, s.style) not in result]
        result.append(unused[0] if unused else (label, next(free)))
    return result + list(zip(mixture.labels[len(result) :], (GREY, FAINT), strict=False))


def _about_the_text(prepared: PreparedMixture) -> str:
    if not prepared.held_out:
        return "There is no dev text, so this is text that the members have seen."
    return " ".join(prepared.mixture.training.notices)


def mixture_figure(
    prepared: PreparedMixture, mixture: Mixture, parts: Sequence[PartLabel], context: str
) -> Panels:
    """`mixture` is the prepared one, under any weights."""
    named_model, now = NamedModel("Mixture", HIGHLIGHT, mixture), mixture.tuning_perplexity
    values = [*prepared.alone, now, prepared.best]
    bars = Bars(
        values,
        styles=[*(style for _, style in parts), HIGHLIGHT, INK],
        texts=[formats.perplexity(value) for value in values],
    )
    names = Axis(categories=[*(label for label, _ in parts), "These weights", "EM's weights"])
    left = Plot([bars], Axis("Perplexity, alone and mixed"), names)

    shares = mixture.weights[:, None] * prepared.distributions
    p = shares.sum(axis=0)
    ids = likeliest(p, _WORDS, np.flatnonzero(mixture.vocabulary.predicted)).tolist()
    words = mixture.vocabulary.decode(ids)
    keys = [Probability(named_model, prepared.context, word) for word in ids]
    stack = [
        Bars(
            share,
            label=label,
            style=style,
            keys=keys,
            tips=[
                f"{word}: {formats.probability(whole)}\n{formats.probability(own)} of it from {label}"
                for word, whole, own in zip(words, p[ids], share, strict=True)
            ],
        )
        for (label, style), share in zip(parts, shares[:, ids], strict=True)
    ]
    right = Plot(
        stack,
        Axis("Probability of coming next"),
        Axis(categories=words, keys=[NextToken(word) for word in words]),
        stacked=True,
        legend=False,
    )
    weighed = zip(mixture.weights, parts, strict=True)
    members = [NamedModel(*part, member) for part, member in zip(parts, mixture.members, strict=False)]
    return Panels(
        [left, right],
        title=f"{'Dev' if prepared.held_out else 'Training'} perplexity {formats.perplexity(now)}, "
        f"and the next word after {quoted(context)}",
        subtitle=_about_the_text(prepared),
        caption=f"{caption(members)} Weights: {', '.join(f'{w:.3f} {label}' for w, (label, _) in weighed)}.",
    )
