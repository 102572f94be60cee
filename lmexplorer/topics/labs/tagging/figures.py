"""What the taggers make of typed sentences."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.libraries import WHEN_MISSING
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Column, Figure, HeatMap, Panels, Table
from lmexplorer.topics.labs.report import TrainedLab
from lmexplorer.topics.labs.report_figures import confusions
from lmexplorer.topics.labs.tagging.lab import typed_sentences
from lmexplorer.topics.labs.tagging.taggers import TAGGERS, TaggerName, Taggers

_MOST_LATTICES = 4
_RIVALS = 2
"""The tags of a lattice are those of the best path, and each word's best few."""


@dataclass(frozen=True)
class TaggingView(Settings):
    text: str = setting(
        "to make some tea | the make of this shirt", "What to tag. “|” separates sentences.", label="Text"
    )
    show: Literal["lattice", "tags", "confusions"] = setting(
        "lattice",
        "One tagger's lattice, the tags of all four, or one tagger's mistakes on the held-out sentences.",
    )
    tagger: Literal["Baseline", "HMM", "Maxent", "CRF"] = setting(
        "HMM", "Whose lattice or confusions to show."
    )


def figure(trained: TrainedLab[Taggers], view: TaggingView, monitor: Monitor = SILENT) -> Figure:
    if view.show != "tags" and view.tagger not in trained.model.by_name:
        raise UserError(WHEN_MISSING["pycrfsuite"])
    if view.show == "confusions":
        return confusions(trained.report, view.tagger)
    if not (sentences := typed_sentences(view.text)):
        raise UserError("Type a sentence to tag.")
    taggers, caption = trained.model, trained.report.caption
    if view.show == "tags":
        return side_by_side(taggers, sentences, caption)
    some = f" of each of the first {_MOST_LATTICES} sentences" if len(sentences) > _MOST_LATTICES else ""
    return Panels(
        [lattice(taggers, view.tagger, words) for words in sentences[:_MOST_LATTICES]],
        columns=2,
        title=f"{view.tagger}: the lattice{some}, with its best path outlined",
        subtitle="A cell is the best path to that word and tag, as a share of its column.",
        caption=caption,
    )


def side_by_side(taggers: Taggers, sentences: list[list[str]], caption: str = "") -> Table:
    tags = {
        name: [taggers.tags[i] for words in sentences for i in taggers.tag(name, words)[0]]
        for name in TAGGERS
        if name in taggers.by_name
    }
    return Table(
        [Column("Word", [word for words in sentences for word in words]), *map(Column, tags, tags.values())],
        highlighted=[i for i, row in enumerate(zip(*tags.values(), strict=True)) if len(set(row)) > 1],
        title="The four taggers side by side",
        subtitle="Words on which they differ are marked.",
        caption=caption,
    )


def lattice(taggers: Taggers, name: TaggerName, words: list[str]) -> HeatMap:
    path, scores = taggers.tag(name, words)
    shares = np.exp2(scores - np.logaddexp2.reduce(scores, axis=1, keepdims=True))
    kept = np.union1d(path, np.argsort(-shares, axis=1)[:, :_RIVALS]).tolist()
    values = shares.T[kept]
    tags = [taggers.tags[i] for i in kept]
    return HeatMap(
        tags,
        words,
        values,
        format="probability",
        limits=(0, 1),
        texts=[[f"{share:.2f}" if share >= 0.005 else "" for share in row] for row in values],
        tips=[
            [f"{word} as {tag}: {formats.probability(share)}" for word, share in zip(words, row, strict=True)]
            for tag, row in zip(tags, values, strict=True)
        ],
        highlighted=[(kept.index(tag), i) for i, tag in enumerate(path.tolist())],
    )
