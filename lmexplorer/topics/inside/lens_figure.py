"""What each layer would predict at each place, and one word's rise through the layers."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import HIGHLIGHT
from lmexplorer.figures.spec import Axis, Column, HeatMap, Line, Plot, Table
from lmexplorer.topics.inside.lens import Lens
from lmexplorer.topics.inside.tokens import ChosenWord, short_name, tokens_of
from lmexplorer.topics.named_model import NamedModel, caption

_QUOTED = 2
_RIVAL_STYLES = (0, 2, 3)  # none of them is like the highlight


@dataclass(frozen=True)
class LensOptions(Settings):
    word: str = setting("", "The word to follow. Leave it empty for the likeliest.", label="Next word")
    measure: Literal["probability", "rank"] = setting("probability", "What to plot of it.", label="Plot")
    back: int = setting(
        0,
        "Follow the prediction so many tokens before the end.",
        label="Tokens back",
        low=0,
        high=39,
        more=True,
    )
    tokens: int = setting(12, "How many of the context's last tokens to show.", low=1, high=40, more=True)
    rows: int = setting(16, "The most layers to show. Of more, some are skipped.", low=2, high=200, more=True)


@dataclass(frozen=True)
class ChosenCell:
    """The key of one layer's prediction: a click follows that word at that place."""

    word: str
    back: int


def followed_token(named_model: NamedModel, lens: Lens, typed: str) -> tuple[int, str]:
    """The token to follow, and a remark if it is not quite what was typed."""
    vocabulary = named_model.model.vocabulary
    tokens = tokens_of(vocabulary, typed)
    if not tokens:
        return lens.likeliest(), ""
    token = int(vocabulary.ids(tokens)[0])
    if not vocabulary.predicted[token]:
        raise UserError(f"{named_model.label} never predicts “{typed.strip()}”.")
    if tokens[0] not in vocabulary.index:
        return token, f"“{tokens[0]}” is read as <unk>."
    return token, f"It is the first token of “{typed.strip()}”." if len(tokens) > 1 else ""


def lens_figure(named_model: NamedModel, lens: Lens, options: LensOptions) -> HeatMap:
    """The text runs along the foot, and the layers rise from it."""
    vocabulary, (stages, places) = named_model.model.vocabulary, lens.best.shape
    token, _ = followed_token(named_model, lens, options.word)
    shown = list(range(stages - 1, 0, -math.ceil((stages - 1) / options.rows)))
    words = [[short_name(vocabulary, best) for best in row] for row in lens.best.tolist()]

    def tip(stage: int, place: int) -> str:
        probability = formats.probability(lens.best_probability[stage, place])
        return f"Layer {stage}, after “{lens.names[place]}”\n{words[stage][place]}: {probability}"

    def key(stage: int, place: int) -> ChosenCell:
        return ChosenCell(ChosenWord.of(vocabulary, lens.best[stage, place]).word, places - 1 - place)

    stage_numbers, place_numbers = np.indices(lens.best.shape).reshape(2, -1)
    data = [
        Column("Layer", stage_numbers, "count"),
        Column("Place", place_numbers + 1, "count"),
        Column("After", [lens.names[place] for place in place_numbers]),
        Column("Likeliest", [word for row in words for word in row]),
        Column("Probability", lens.best_probability.ravel(), "probability"),
    ]
    return HeatMap(
        [str(stage) for stage in shown],
        lens.names,
        lens.best_probability[shown],
        row_label="Layer",
        format="percent",
        limits=(0, 1),
        scale_label="Its probability",
        texts=[words[stage] for stage in shown],
        shorten=True,
        highlighted=[(row, lens.place) for row, at in enumerate(shown) if lens.best[at, lens.place] == token],
        keys=[[key(stage, place) for place in range(places)] for stage in shown],
        tips=[[tip(stage, place) for place in range(places)] for stage in shown],
        data=Table(data),
        title=f"What each layer of {named_model.label} would predict",
        subtitle=f"The likeliest token to follow the one at the foot. {lens.remark}".strip(),
        caption=caption([named_model]),
    )


def rise_figure(named_model: NamedModel, lens: Lens, options: LensOptions) -> Plot:
    """The followed token, beside those that lead at the latest layers."""
    vocabulary, stages = named_model.model.vocabulary, np.arange(len(lens.distributions))
    token, remark = followed_token(named_model, lens, options.word)
    leaders = dict.fromkeys(
        [*lens.best[:0:-1, lens.place].tolist(), *np.argsort(-lens.distributions[-1])[:4].tolist()]
    )
    rivals = [each for each in leaders if each != token]
    lines, data = [], [Column("Layer", stages, "count")]
    for each, style in [(token, HIGHLIGHT), *zip(rivals, _RIVAL_STYLES, strict=False)]:
        name, p, ranks = short_name(vocabulary, each), lens.distributions[:, each], lens.ranks(each)
        line = Line(
            stages,
            p if options.measure == "probability" else ranks,
            label=name,
            style=style,
            dashed=each != token,
            markers=each == token,
            keys=[ChosenWord.of(vocabulary, each)] * len(stages),
            tips=[f"{name}, layer {n}\nP = {formats.probability(p[n])}, rank {ranks[n]:,}" for n in stages],
        )
        lines.append(line)
        data += [Column(f"P({name})", p, "probability"), Column(f"Rank of {name}", ranks, "count")]
    if options.measure == "probability":
        axis = Axis("Probability", percent=True)
    else:
        axis = Axis("Rank", log=True, integer=True, limits=(1.5 * len(vocabulary), 0.7))
    return Plot(
        lines,
        Axis("Layer", integer=True),
        axis,
        data=Table(data),
        title=f"“{short_name(vocabulary, token)}” after “{_ending(lens)}”",
        subtitle=f"{_story(lens.ranks(token))} {remark}".strip(),
        caption=caption([named_model]),
    )


def _ending(lens: Lens) -> str:
    """The last few tokens up to the followed place."""
    names = lens.names[: lens.place + 1]
    ending = " ".join(names[-_QUOTED:])
    return f"…{ending}" if len(names) > _QUOTED else ending


def _story(ranks: np.ndarray) -> str:
    if ranks[-1] > 1:
        return f"It ends at rank {ranks[-1]:,}."
    behind = np.flatnonzero(ranks > 1)
    return f"It leads from layer {behind[-1] + 1} on." if len(behind) else "It leads all the way."
