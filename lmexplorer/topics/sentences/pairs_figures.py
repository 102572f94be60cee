"""Minimal pairs as figures: accuracy by group, who prefers which sentence, and where in it they decide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Axis, Column, Line, Phrases, Plot, Points, Rule, Table
from lmexplorer.text.layout import shared_ends
from lmexplorer.text.text import END, SYMBOLS
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.sentences.pairs import PairAccuracy, Pairs, PairScores
from lmexplorer.topics.sentences.scores import ModelBits
from lmexplorer.topics.sentences.sentence_figures import word_steps
from lmexplorer.topics.sentences.stimuli import Stimuli
from lmexplorer.topics.sentences.stored_table import text_column

ALL = "All"
_MOST_GROUPS_DRAWN = 70


class ModelChoices(NamedTuple):
    named_model: NamedModel
    scores: PairScores


class GroupKey(NamedTuple):
    """A click lists the pairs of a group that a model gets wrong. None is all groups."""

    group: int | None
    label: str = ""


class PairKey(NamedTuple):
    """A click shows a pair close up, or opens it under Score."""

    pair: int
    in_score: bool = False


@dataclass(frozen=True)
class _PairKeys(Sequence[Any]):
    pairs: int
    in_score: bool

    def __len__(self) -> int:
        return self.pairs

    def __getitem__(self, row: Any) -> Any:
        return PairKey(row, self.in_score)


@dataclass(frozen=True)
class _WithBraces(Sequence[str]):
    """Each pair as one line, made when it is needed: "The keys {are/is} here"."""

    pairs: Pairs

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, row: Any) -> Any:
        good, bad = self.pairs.good[row].split(), self.pairs.bad[row].split()
        before, after = shared_ends(good, bad)
        choices = " / ".join(" ".join(words[before : len(words) - after]) for words in (good, bad))
        return " ".join([*good[:before], f"{{{choices}}}", *good[len(good) - after :]])


def _accuracies(pairs: Pairs, scores: PairScores) -> list[tuple[str, PairAccuracy]]:
    return [(ALL, scores.overall()), *scores.by_group(pairs).items()]


def accuracy_table(pairs: Pairs, results: Sequence[ModelChoices], monitor: Monitor = SILENT) -> Table:
    rows = [
        (named_model, number, name, accuracy)
        for named_model, scores in results
        for number, (name, accuracy) in enumerate(_accuracies(pairs, scores))
    ]
    models, numbers, names, accuracies = zip(*rows, strict=True)
    counts, shares, lows, highs, ties = zip(*accuracies, strict=True)
    return Table(
        [
            Column("Model", [each.label for each in models]),
            Column("Group", names, verbatim=True),
            Column("Pairs", counts, "count"),
            Column("Accuracy", shares, "percent", help="How often the good sentence takes fewer bits."),
            Column("Low", lows, "percent", help="The ends of Wilson's 95% interval."),
            Column("High", highs, "percent"),
            Column("Ties", ties, "count", help="A tie earns a half."),
        ],
        styles=[each.style for each in models],
        keys=[GroupKey(n - 1 if n else None, each.label) for n, each in zip(numbers, models, strict=True)],
        highlighted=[row for row, number in enumerate(numbers) if number == 0 and pairs.group_names],
        title=f"Accuracy on {pairs.table.name or 'the pairs'}",
        caption=caption([each.named_model for each in results]),
    )


def accuracy_plot(pairs: Pairs, results: Sequence[ModelChoices], monitor: Monitor = SILENT) -> Plot:
    names = [ALL, *pairs.group_names[:_MOST_GROUPS_DRAWN]]
    groups = [None, *range(len(names) - 1)]
    series: list[Line | Points] = []
    for number, (named_model, scores) in enumerate(results):
        found = [accuracy for _, accuracy in _accuracies(pairs, scores)][: len(names)]
        y = np.arange(len(names)) + 0.6 * ((number + 0.5) / len(results) - 0.5)
        ends = np.array([(each.low, each.high, np.nan) for each in found]).ravel()
        keys = [GroupKey(group, named_model.label) for group in groups]
        tips = [
            f"{named_model.label}\n{name}: {formats.percent(each.accuracy)} of {each.pairs:,} "
            f"({formats.percent(each.low)} to {formats.percent(each.high)})\nClick to list its failures"
            for name, each in zip(names, found, strict=True)
        ]
        style, label = named_model.style, f"{named_model.label}: {formats.percent(found[0].accuracy)}"
        at_ends: dict[str, Any] = {
            "keys": [key for key in keys for _ in range(3)],
            "tips": np.repeat(tips, 3),
        }
        series.append(Line(ends, y.repeat(3), markers=False, dashed=False, style=style, **at_ends))
        series.append(
            Points([each.accuracy for each in found], y, label=label, style=style, keys=keys, tips=tips)
        )
    table = accuracy_table(pairs, results)
    is_cut = len(pairs.group_names) > _MOST_GROUPS_DRAWN
    return Plot(
        series,
        Axis("The good sentence is preferred", limits=(-0.02, 1.02), percent=True),
        Axis(categories=[name.replace("_", " ") for name in names], keys=[*map(GroupKey, groups)]),
        rules=[Rule("x", 0.5, "chance")],
        title=table.title,
        subtitle=f"Pairs: {len(pairs):,}. Lines are 95% intervals, and a tie earns a half."
        + (f" The first {_MOST_GROUPS_DRAWN} groups are drawn." if is_cut else ""),
        caption=table.caption,
        data=table,
    )


def pairs_table(
    pairs: Pairs,
    results: Sequence[ModelChoices],
    group: int | None = None,
    loser: ModelChoices | None = None,
    linked: bool = False,
) -> Table:
    """Each model's lead for the good sentence, in the pairs of one group or of all.

    With a `loser`, only the pairs that it loses or ties, the worst first. `linked` adds a way to Score.
    """
    table, every = pairs.table, np.arange(len(pairs))
    rows = None if group is None else np.flatnonzero(pairs.groups == group)
    among = (table.name or "the pairs") if group is None else pairs.group_names[group]
    title = f"The good sentence's lead in bits, in {among}"
    if loser:
        lead, rows = loser.scores.lead, every if rows is None else rows
        failed = rows[lead[rows] <= 0]
        title = f"{loser.named_model.label} loses or ties {len(failed):,} of {len(rows):,} in {among}"
        rows = failed[np.argsort(lead[failed], kind="stable")]
    named_cells = zip(table.columns, table.cells, strict=True)
    good, bad, *others = (text_column(name, cells, every) for name, cells in named_cells)
    about = "How many bits fewer the good sentence takes. Below zero, the model prefers the bad one."
    leads = [Column(each.named_model.label, each.scores.lead, "bits", help=about) for each in results]
    made_by = caption([each.named_model for each in results])
    whole = Table([*others, good, bad, *leads], order=rows, title=title, caption=made_by)
    if not linked:
        return whole
    link = Column(
        "Open in",
        Phrases(np.zeros((len(pairs), 1), int), ["Score ▸"]),
        align="right",
        keys=_PairKeys(len(pairs), True),
    )
    return replace(
        whole,
        columns=[Column("Pair {good / bad}", _WithBraces(pairs)), *leads, link],
        keys=_PairKeys(len(pairs), False),
        data=whole,
    )


def _stretches(good: list[str], bad: list[str]) -> list[tuple[range, range]]:
    """The words of two sentences side by side: one by one, but for the last of those that differ."""
    before, after = shared_ends(good, bad)
    good_stop, bad_stop = len(good) - after, len(bad) - after
    single = max(before, min(good_stop, bad_stop) - 1)
    stretches = [(range(i, i + 1), range(i, i + 1)) for i in range(single)]
    if good != bad:
        stretches.append((range(single, good_stop), range(single, bad_stop)))
    ends = zip(range(good_stop, len(good)), range(bad_stop, len(bad)), strict=True)
    return stretches + [(range(a, a + 1), range(b, b + 1)) for a, b in ends]


def parting_plot(pair: Stimuli, results: Sequence[ModelBits]) -> Plot:
    """The good sentence's lead, word by word. `pair` holds it, and then the bad one."""
    steps = [[word_steps(pair, each, side) for side in (0, 1)] for each in results]
    good, bad = ([step.text for step in max(sides, key=len)] for sides in zip(*steps, strict=True))
    stretches, names = _stretches(good, bad), []
    for of_good, of_bad in stretches:
        one, other = " ".join(good[i] for i in of_good), " ".join(bad[i] for i in of_bad)
        names.append(one if one == other else f"{one or '–'} / {other or '–'}")
    parts = next(
        (x for x, (a, b) in enumerate(stretches) if [good[i] for i in a] != [bad[i] for i in b]), None
    )

    lines = []
    for (named_model, scores), (good_steps, bad_steps) in zip(results, steps, strict=True):
        sides = [(good_steps[a.start : a.stop], bad_steps[b.start : b.stop]) for a, b in stretches]
        sides = sides[:-1] if names[-1] == SYMBOLS[END] and not sides[-1][0] else sides
        bits = np.array([[np.nansum([step.bits for step in side]) for side in both] for both in sides])
        lead = PairScores(*np.cumsum(bits, axis=0).T).lead
        total = PairScores(scores.totals[:1], scores.totals[1:]).lead[0]
        verdict = (
            "a tie"
            if total == 0
            else f"prefers the {'good' if total > 0 else 'bad'} by {formats.bits(abs(total))}"
        )
        tips = [
            f"{named_model.label}\n{name}: {formats.bits(a)} and {formats.bits(b)} bits\nClick to see why"
            for name, (a, b) in zip(names, bits, strict=False)
        ]
        keys = [(one or other)[0].key for one, other in sides]
        label = f"{named_model.label}: {verdict}"
        lines.append(
            Line(np.arange(len(lead)), lead, label=label, style=named_model.style, keys=keys, tips=tips)
        )
    return Plot(
        lines,
        Axis(categories=names),
        Axis("Lead (bits)"),
        rules=[Rule("y", 0), *([] if parts is None else [Rule("x", parts)])],
        title="The two sentences are the same"
        if parts is None
        else f"They part at “{names[parts]}”: the good one's lead, word by word",
        caption=caption([each.named_model for each in results]),
    )
