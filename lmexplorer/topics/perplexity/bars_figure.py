"""Several models' bits per character as bars; or their perplexities."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.figures.spec import Axis, Bars, Figure, Panels, Plot
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.perplexity.comparison import ModelOnText, TextResults, comparable_groups
from lmexplorer.topics.perplexity.comparison_columns import parts_note
from lmexplorer.topics.perplexity.comparison_figure import comparison_tables
from lmexplorer.topics.perplexity.comparison_remarks import NOT_RANKED, remarks
from lmexplorer.topics.perplexity.curves_figure import with_and_without
from lmexplorer.topics.perplexity.scoring import Scored

_WIDE = 20  # the ratio of perplexities beyond which the axis is logarithmic


class _Bar(NamedTuple):
    value: float = np.nan
    text: str = ""
    tip: str = ""


def _character_bar(scored: Scored | None) -> _Bar:
    if not scored or not scored.codes:
        return _Bar()
    bits = scored.score.bits_per_character
    return _Bar(bits, formats.bits(bits), parts_note(scored.score))


def _perplexity_bar(scored: Scored | None) -> _Bar:
    if not scored:
        return _Bar()
    written = with_and_without(scored.score)
    return _Bar(scored.score.perplexity, "" if scored.score.zero else written, written)


def _series(cells: Sequence[tuple[NamedModel, str, _Bar]]) -> Bars:
    """From the model, the text's label and the bar at each place."""
    return Bars(
        [bar.value for _, _, bar in cells],
        styles=[named_model.style for named_model, _, _ in cells],
        texts=[bar.text for _, _, bar in cells],
        tips=[f"{named_model.label}\n{bar.tip}" for named_model, _, bar in cells],
        keys=[ModelOnText(named_model.label, text) if bar.tip else None for named_model, text, bar in cells],
    )


def _plot(named_models: Sequence[NamedModel], texts: Sequence[str], bars: list[list[_Bar]], x: Axis) -> Plot:
    """`bars` are by model, then text. With one text each model has a row, and otherwise each text has."""
    cells = [
        [(named_model, text, bar) for text, bar in zip(texts, row, strict=True)]
        for named_model, row in zip(named_models, bars, strict=True)
    ]
    if len(texts) == 1:
        return Plot([_series([row[0] for row in cells])], x, Axis(categories=[m.label for m in named_models]))
    series = [
        replace(_series(row), label=named_model.label, style=named_model.style)
        for named_model, row in zip(named_models, cells, strict=True)
    ]
    return Plot(series, x, Axis(categories=texts))


def comparison_plot(
    named_models: Sequence[NamedModel], results: Sequence[TextResults], per_character: bool = True
) -> Figure:
    """Texts that have no characters get perplexities in any case.

    Perplexities get a panel for each vocabulary, so that no axis has two units.
    """
    texts, notes = [text.label for text in results], remarks(named_models, results)
    groups, plots = comparable_groups([each.model for each in named_models]), []
    if per_character and any(text.has_characters for text in results):
        measure, drawn = "Bits per character", sorted(n for group in groups for n in group)
        bars = [[_character_bar(text.scored[n]) for text in results] for n in drawn]
        plots.append(
            _plot([named_models[n] for n in drawn], texts, bars, Axis(f"{measure} (lower is better)"))
        )
    else:
        measure = "Perplexity"
        for group in groups:
            bars = [[_perplexity_bar(text.scored[n]) for text in results] for n in group]
            finite = [bar.value for row in bars for bar in row if np.isfinite(bar.value)] or [1]
            unit = named_models[group[0]].model.vocabulary.tokenizer.unit
            x = Axis(f"Perplexity per {unit}", log=max(finite) > _WIDE * min(finite))
            plots.append(_plot([named_models[n] for n in group], texts, bars, x))
    if len(plots) > 1:
        notes.append(NOT_RANKED)
    return replace(
        plots[0] if len(plots) == 1 else Panels(plots, columns=1),
        title=f"{measure}: {texts[0]}" if len(texts) == 1 else measure,
        subtitle=" ".join(notes),
        caption=caption(named_models),
        data=comparison_tables(named_models, [None] * len(named_models), results, None).scores,
    )
