"""All of a transformer's heads at a glance, and one of them over the sentence."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Column, HeatMap, Links, Phrases, Table
from lmexplorer.topics.inside.attention import Attention, suggested_head
from lmexplorer.topics.named_model import NamedModel, caption

_SEARCHES = {
    "previous token": ("Heads that look one token back", "on the previous token"),
    "copy a repeat": ("Heads that copy a repeat (induction)", "on what came next the first time"),
}


@dataclass(frozen=True)
class AttentionOptions(Settings):
    find: Literal["all heads", "previous token", "copy a repeat"] = setting(
        "all heads", "Show every head, or score each at one job."
    )
    layer: int | None = setting(None, "The head's layer, from 1. Auto picks a telling head.", low=1, high=200)
    head: int | None = setting(None, "The head within its layer, from 1.", low=1, high=200)
    draw: Literal["both", "arcs", "matrix"] = setting("both", "Draw the head as arcs, as a matrix, or both.")
    focus: int | None = setting(
        None, "The place of a token whose attention stands out, from 1.", low=1, high=65, more=True
    )
    tokens: int = setting(20, "How many of the context's last tokens to read.", low=4, high=64, more=True)


@dataclass(frozen=True)
class ChosenHead:
    """The key of a drawn head. Both numbers count from 1."""

    layer: int
    head: int


@dataclass(frozen=True)
class ChosenPlace:
    """The key of a token of the sentence, from 1."""

    place: int


def chosen_head(attention: Attention, options: AttentionOptions) -> ChosenHead:
    layers, heads = attention.weights.shape[:2]
    layer, head = suggested_head(attention)
    chosen = ChosenHead(options.layer or layer + 1, options.head or head + 1)
    if chosen.layer > layers or chosen.head > heads:
        raise UserError(f"This model's layers go up to {layers}, and its heads to {heads}.")
    return chosen


def head_figure(named_model: NamedModel, attention: Attention, options: AttentionOptions) -> Links:
    chosen, count = chosen_head(attention, options), len(attention.names)
    key = (
        "A row is where its token looks." if options.draw == "matrix" else "An arrow is where a token looks."
    )
    return Links(
        attention.names,
        attention.weights[chosen.layer - 1, chosen.head - 1],
        arcs=options.draw != "matrix",
        matrix=options.draw != "arcs",
        label="Attention",
        given=[0] if attention.from_start else [],
        focus=options.focus - 1 if options.focus and options.focus <= count else None,
        keys=[ChosenPlace(place + 1) for place in range(count)],
        title=f"Attention in {named_model.label}: layer {chosen.layer}, head {chosen.head}",
        subtitle=f"{key} {attention.remark}".strip(),
        caption=caption([named_model]),
    )


def heads_figure(named_model: NamedModel, attention: Attention, options: AttentionOptions) -> HeatMap:
    """A column for each layer and a row for each head: its matrix in small, or its score in a search."""
    chosen, (layers, heads) = chosen_head(attention, options), attention.weights.shape[:2]
    keys = [[ChosenHead(layer + 1, head + 1) for layer in range(layers)] for head in range(heads)]
    if attention.scores is None:
        values, thumbnails = np.zeros((heads, layers)), attention.weights.swapaxes(0, 1)
        whole = "The one head" if layers * heads == 1 else f"All {layers * heads} heads"
        title, subtitle = (
            f"{whole} of {named_model.label}",
            "Each tile is one head’s matrix.",
        )
        tips = [[f"Layer {key.layer}, head {key.head}" for key in row] for row in keys]
        texts, data = [], _all_weights(attention)
    else:
        values, thumbnails = attention.scores.T, None
        title, where = _SEARCHES[options.find]
        subtitle = f"Attention {where}, in random tokens read twice."
        tips = [
            [f"Layer {k.layer}, head {k.head}: {values[k.head - 1, k.layer - 1]:.0%} {where}" for k in row]
            for row in keys
        ]
        texts = [[f"{100 * value:.0f}" if value >= 0.1 else "" for value in row] for row in values]
        data = _ranking(attention.scores)
    return HeatMap(
        [str(head + 1) for head in range(heads)],
        [str(layer + 1) for layer in range(layers)],
        values,
        row_label="Head",
        column_label="Layer",
        format="percent",
        limits=(0, 1),
        scale_label="Attention",
        thumbnails=thumbnails,
        texts=texts,
        highlighted=[(chosen.head - 1, chosen.layer - 1)],
        keys=keys,
        tips=tips,
        data=data,
        title=title,
        subtitle=subtitle,
        caption=caption([named_model]),
    )


def _ranking(scores: np.ndarray) -> Table:
    layer, head = np.unravel_index(np.argsort(-scores, axis=None, kind="stable"), scores.shape)
    numbers = [Column("Layer", layer + 1, "count"), Column("Head", head + 1, "count")]
    return Table([*numbers, Column("Score", scores[layer, head], "probability")])


def _all_weights(attention: Attention) -> Table:
    layer, head, query, key = np.nonzero(np.tril(np.ones(attention.weights.shape, bool)))
    return Table(
        [
            Column("Layer", layer + 1, "count"),
            Column("Head", head + 1, "count"),
            Column("From place", query + 1, "count"),
            Column("From", Phrases(query[:, None], attention.names)),
            Column("To place", key + 1, "count"),
            Column("To", Phrases(key[:, None], attention.names)),
            Column("Attention", attention.weights[layer, head, query, key], "probability"),
        ]
    )
