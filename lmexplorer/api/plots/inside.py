"""The pictures of the Inside tab."""

from collections.abc import Sequence
from typing import Literal

from lmexplorer.api.arguments import (
    Models,
    capable_model,
    chosen_figure,
    model_after,
    named_model,
)
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure
from lmexplorer.models.capabilities import HasAttention, HasEmbeddings, HasFeatures, HasInfluence, HasLayers
from lmexplorer.models.mixture.settings import MixtureSettings
from lmexplorer.topics.inside import embeddings_figure, prediction_figure, weights_figure
from lmexplorer.topics.inside.attention import trace_attention
from lmexplorer.topics.inside.attention_figure import AttentionOptions, head_figure, heads_figure
from lmexplorer.topics.inside.lens import logit_lens
from lmexplorer.topics.inside.lens_figure import LensOptions, lens_figure, rise_figure
from lmexplorer.topics.inside.mixing import prepare_mixture
from lmexplorer.topics.inside.mixture_figure import mixture_figure, part_labels

_MAXENT, _NEURAL, _TRANSFORMER = "a maximum-entropy model", "a neural model", "a transformer"


def features(model: Models, context: str = "", *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """From the features that fire to a score, Z and a probability. Option: `word`."""
    named = capable_model(model_after(model, context, monitor), HasFeatures, _MAXENT)
    chosen = prediction_figure.PredictionOptions.parse(options)
    return prediction_figure.firing_features(named, context, chosen)


def weights(
    model: Models,
    *,
    template: str = "",
    show: Literal["table", "plot"] = "table",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """A maxent model's weights, or observed against expected counts. Options: `find`, `first`, `rows`."""
    named, chosen = (
        capable_model(named_model(model), HasFeatures, _MAXENT),
        weights_figure.WeightOptions.parse(options),
    )
    offered = weights_figure.templates(named)
    if template != "" and template not in offered:
        raise UserError(f"There is no template {template!r}. The templates are: {', '.join(offered)}.")
    table, plot = weights_figure.weight_figures(named, chosen, template, False, monitor)
    return chosen_figure(show, table=table, plot=plot)


def embeddings(
    model: Models, *, show: Literal["plot", "table"] = "plot", monitor: Monitor = SILENT, **options: object
) -> Figure:
    """A map of the words that a model treats alike, or a word's neighbours. Options: `find`, `words`."""
    named, chosen = (
        capable_model(named_model(model), HasEmbeddings, _NEURAL),
        embeddings_figure.MapOptions.parse(options),
    )
    _, plot, table = embeddings_figure.map_figures(named, chosen, None, False, monitor)
    return chosen_figure(show, plot=plot, table=table)


def influence(model: Models, context: str = "", *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """How much each word of the context mattered to a prediction. Option: `word`."""
    named = capable_model(model_after(model, context, monitor), HasInfluence, _NEURAL)
    chosen = prediction_figure.PredictionOptions.parse(options)
    return prediction_figure.context_influence(named, context, chosen, monitor)


def attention(
    model: Models,
    context: str = "",
    *,
    show: Literal["head", "heads"] = "head",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """One head of a transformer, or all. Options: `find`, `layer`, `head`, `draw`, `focus`, `tokens`."""
    named = capable_model(model_after(model, context, monitor), HasAttention, _TRANSFORMER)
    draw, chosen = chosen_figure(show, head=head_figure, heads=heads_figure), AttentionOptions.parse(options)
    return draw(named, trace_attention(named, context, chosen.find, chosen.tokens, monitor), chosen)


def layers(
    model: Models,
    context: str = "",
    *,
    show: Literal["lens", "rise"] = "lens",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """Each layer's predictions, or a word's rise. Options: `word`, `measure`, `back`, `tokens`, `rows`."""
    named = capable_model(model_after(model, context, monitor), HasLayers, _TRANSFORMER)
    draw, chosen = chosen_figure(show, lens=lens_figure, rise=rise_figure), LensOptions.parse(options)
    return draw(named, logit_lens(named, context, chosen.tokens, chosen.back, monitor), chosen)


def mixture(
    model: Models, context: str = "", *, weights: Sequence[float] | None = None, monitor: Monitor = SILENT
) -> Figure:
    """What each member of a mixture adds, under its own `weights` or yours."""
    named = model_after(model, context, monitor)
    if not named.model.members:
        raise UserError(f'{named.label} is no mixture. Make one with train(corpus, "mixture", sources=[…]).')
    prepared = prepare_mixture([named.model], None, context, monitor)
    shown = (
        prepared.mixture
        if weights is None
        else prepared.mixture.reweighted(MixtureSettings().replace(weights=weights).weights)
    )
    return mixture_figure(prepared, shown, part_labels(prepared.mixture, []), context)
