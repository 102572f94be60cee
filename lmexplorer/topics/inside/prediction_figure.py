"""One prediction taken apart: the features behind a maxent score, or the context behind a neural one."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import FAINT, GREY, INK
from lmexplorer.figures.spec import Axis, Bars, Panels, Plot, shown
from lmexplorer.models.capabilities import HasInfluence
from lmexplorer.models.explaining.terms import Operation, Quantity, Term
from lmexplorer.models.likeliest import likeliest
from lmexplorer.text.text import UNK
from lmexplorer.topics.inside.neural import influences
from lmexplorer.topics.inside.tokens import ChosenWord, tokens_of
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.titles import quoted

_RIVALS = 7
_MOST_BARS = 10  # with more, a small window has no room for their names


@dataclass(frozen=True)
class PredictionOptions(Settings):
    word: str = setting("", "The word to explain. Leave it empty for the likeliest.", label="Next word")


def signed(value: float) -> str:
    return f"{value:+.3f}".replace("-", "−")


def _choose(named_model: NamedModel, context: str, typed: str) -> tuple[Probability, Floats, str]:
    """The prediction to explain, the whole distribution, and how the word is to be named."""
    vocabulary = named_model.model.vocabulary
    ids, tokens = vocabulary.context(context), tokens_of(vocabulary, typed)
    p = named_model.model.distribution(ids)
    word = int(vocabulary.ids(tokens)[0] if tokens else np.where(np.arange(len(p)) == UNK, 0, p).argmax())
    unknown = tokens and tokens[0] not in vocabulary.index
    name = f"“{tokens[0]}”, read as <unk>," if unknown else f"“{vocabulary.words[word]}”"
    if len(tokens) > 1 and not unknown:
        name += f", the first token of “{typed.strip()}”,"
    if not vocabulary.predicted[word]:
        raise UserError(f"{name} is never predicted under these conventions.")
    return Probability(named_model, ids, word), p, name


def _rivals(key: Probability, p: Floats, axis: str, scale: float = 1.0) -> Plot:
    """The chosen word among the likeliest, and all the others in one bar, so that the bars make `scale`."""
    named_model, vocabulary = key.named_model, key.named_model.model.vocabulary
    ids = list(dict.fromkeys([*likeliest(p, _RIVALS, np.flatnonzero(p)).tolist(), key.word]))
    words, shares = vocabulary.decode(ids), p[ids].tolist()
    names = list(words)
    if others := vocabulary.size - len(ids):
        names.append(f"{others:,} more")
        shares.append(float(np.delete(p, ids).sum()))
    bars = Bars(
        np.multiply(shares, scale),
        style=FAINT,
        styles=[named_model.style if word == key.word else GREY for word in ids],
        texts=[shown(scale * share) if scale != 1 else formats.probability(share) for share in shares],
        tips=[f"{name}\nP = {formats.probability(share)}" for name, share in zip(names, shares, strict=True)],
        keys=[replace(key, word=word) for word in ids],
    )
    return Plot(
        [bars], Axis(axis), Axis(categories=names, keys=[ChosenWord.of(vocabulary, word) for word in ids])
    )


def _feature_name(term: Term) -> str:
    """A term of the score is a weight, or a weight times a real-valued feature."""
    weight, *value = term.operands if isinstance(term, Operation) else (term,)
    return cast(Quantity, weight).argument + "".join(f" × {each.value:.3g}" for each in value)


def firing_features(named_model: NamedModel, context: str, options: PredictionOptions) -> Panels:
    """A maxent model's `Working`, drawn."""
    key, p, name = _choose(named_model, context, options.word)
    *_, total, normaliser, quotient = (step.expression for step in key.working().steps)
    terms = total.operands if isinstance(total, Operation) and total.operator == "+" else (total,)
    score, z = float(total.value), float(normaliser.value)
    firing = [(_feature_name(term), float(term.value)) for term in terms]
    slight = (
        sorted(firing, key=lambda each: -abs(each[1]))[_MOST_BARS - 1 :] if len(firing) > _MOST_BARS else []
    )
    groups = [(each[0], [each]) for each in firing if each not in slight]
    if slight:
        groups.append((f"{len(slight)} smaller", slight))
    groups.append(("score", [("score", score)]))
    names, values = [name for name, _ in groups], [sum(value for _, value in group) for _, group in groups]
    weights = Bars(
        values,
        styles=[named_model.style if value >= 0 else GREY for value in values[:-1]] + [INK],
        texts=[signed(value) for value in values],
        tips=["".join(f"{signed(v)}  {n}\n" for n, v in group) + "Click to see why" for _, group in groups],
        keys=[key] * len(values),
    )
    title = f"Score = {signed(score).lstrip('+')}"
    left = Plot([weights], Axis("Weights, and their sum"), Axis(categories=names), title=title)
    right = replace(_rivals(key, p, "exp(score); the sum is Z", z), title=f"Z = {shown(z)}")
    return Panels(
        [left, right],
        title=f"The features that fire for {name} after {quoted(context)}",
        subtitle=f"P = exp(score) / Z = {shown(np.exp(score))} / {shown(z)} = "
        + formats.probability(float(quotient.value)),
        caption=caption([named_model]),
    )


def context_influence(
    named_model: NamedModel, context: str, options: PredictionOptions, monitor: Monitor = SILENT
) -> Panels:
    key, p, name = _choose(named_model, context, options.word)
    found = influences(cast(HasInfluence, named_model.model), np.asarray(key.context), key.word, _MOST_BARS)
    if not found:
        raise UserError("Type a few words of context above, to see how much each of them matters.")
    whole = formats.probability(p[key.word])
    bars = Bars(
        [each.bits for each in found],
        styles=[named_model.style if each.bits >= 0 else GREY for each in found],
        texts=[signed(each.bits) for each in found],
        tips=[
            f"P = {whole} with “{e.word}”\nP = {formats.probability(e.probability)} without" for e in found
        ],
        keys=[key] * len(found),
    )
    words = Axis(categories=[each.word for each in found])
    left = Plot([bars], Axis("Bits lost when it is blanked"), words)
    return Panels(
        [left, _rivals(key, p, "Probability of coming next")],
        title=f"What speaks for {name} after {quoted(context)}",
        subtitle=f"P = {whole}. A token worth 1 bit doubles that probability, and one worth −1 halves it.",
        caption=caption([named_model]),
    )
