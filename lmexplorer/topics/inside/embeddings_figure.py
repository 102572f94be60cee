"""The map of a neural model's embeddings, and the nearest neighbours of one word."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Column, Mark, Plot, Points, Table
from lmexplorer.models.capabilities import HasEmbeddings
from lmexplorer.text.text import SYMBOLS
from lmexplorer.topics.inside.neural import EmbeddingMap, embedding_map, neighbours, with_words
from lmexplorer.topics.inside.tokens import ChosenWord, short_name, tokens_of
from lmexplorer.topics.named_model import NamedModel, caption

_NEIGHBOURS = 10


@dataclass(frozen=True)
class MapOptions(Settings):
    find: str = setting("", "Ring these words on the map, and list the nearest neighbours of the last.")
    words: int = setting(200, "How many of the commonest words to lay out.", low=10, high=1000, more=True)


def _turned_like(new: EmbeddingMap, old: EmbeddingMap) -> EmbeddingMap:
    """t-SNE's orientation is arbitrary, so a checkpoint's map is turned to lie on the last (Procrustes)."""
    shared = min(len(new.ids), len(old.ids))
    u, _, vt = np.linalg.svd(new.points[:shared].T @ old.points[:shared])
    return replace(new, points=new.points @ u @ vt)


def map_figures(
    named_model: NamedModel,
    options: MapOptions,
    last: EmbeddingMap | None,
    reuse: bool,
    monitor: Monitor = SILENT,
) -> tuple[EmbeddingMap, Plot, Table]:
    """Gives the layout too, to be passed back as `last`. A search can `reuse` it, so that no word moves."""
    model = cast(HasEmbeddings, named_model.model)
    vocabulary = model.vocabulary
    if len(vocabulary) < len(SYMBOLS) + 2:
        raise UserError("A map needs at least two words.")
    layout = last if last and reuse else embedding_map(model, options.words)
    if last and not reuse:
        layout = _turned_like(layout, last)

    tokens = tokens_of(vocabulary, options.find)[-20:]
    sought = [vocabulary.index[token] for token in tokens if token in vocabulary.index]
    missing = ", ".join(token for token in tokens if token not in vocabulary.index)
    # With no search, the commonest long word makes a better example than "the".
    centre = sought[-1] if sought else int(max(layout.ids[:100], key=lambda i: len(vocabulary.words[i]) > 5))
    near = neighbours(model, centre, _NEIGHBOURS)
    ringed = list(dict.fromkeys(sought or [centre]))
    lit = [*ringed, *(each.id for each in near)]
    drawn = with_words(model, layout, lit)
    names = {word: short_name(vocabulary, word) for word in drawn.ids.tolist()}
    place = {word: at for at, word in enumerate(drawn.ids.tolist())}
    x, y = drawn.points.T
    points = Points(
        x,
        y,
        style=named_model.style,
        texts=["" if word in ringed else name for word, name in names.items()],
        tips=[f"{name}\nClick for its neighbours" for name in names.values()],
        keys=[ChosenWord.of(vocabulary, word) for word in names],
        highlighted=[place[word] for word in lit],
    )
    count = len(layout.ids)
    which = f"{count:,} common words" if model.is_pretrained else f"the {count:,} commonest tokens"
    subtitle = f"Not in the vocabulary: {missing}" if missing else "Near means alike."
    if not missing and len(tokens) > len(options.find.split()):
        subtitle += f" Your words are the tokens {', '.join(names[word] for word in ringed)}."
    about = caption([named_model])
    plot = Plot(
        [points],
        Axis("t-SNE 1"),
        Axis("t-SNE 2"),
        marks=[Mark(x[place[word]], y[place[word]], names[word]) for word in ringed],
        title=f"The embeddings of {which}",
        subtitle=subtitle,
        caption=about,
    )
    columns = [
        Column("Token", [names[each.id] for each in near]),
        Column("Cosine", [each.cosine for each in near], "bits", help="1 means the same direction."),
    ]
    keys = [ChosenWord.of(vocabulary, each.id) for each in near]
    return layout, plot, Table(columns, keys=keys, title=f"Near “{names[centre]}”", caption=about)
