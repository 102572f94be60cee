"""Keywords as a table and a scatter plot, and the lines of one on both sides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Bools
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.palette import ACCENT, FAINT, HIGHLIGHT
from lmexplorer.figures.spec import Axis, Column, Panels, Phrases, Plot, Points, Rule, Table
from lmexplorer.text.concordance import find_matches
from lmexplorer.text.text import START, SYMBOLS
from lmexplorer.text.wildcards import only_word
from lmexplorer.topics.corpus.concordance_figure import Found, lines_table
from lmexplorer.topics.corpus.keywords import STRETCHES, KeywordOptions, Keywords, find_keywords
from lmexplorer.topics.corpus.sides import Side, SideChoice, comparable_sides

SIDE_STYLES = (ACCENT, HIGHLIGHT)
BACKGROUND = 900
"""How many of the commonest items a plot has behind its keywords."""
_MOST_PLOTTED = 1000
_MOST_NAMED = 70
_NARROW_SPREAD = 0.25
_NARROW_STYLE = 2
_SPREAD_HELP = f"Of {STRETCHES} equal stretches of this side, the share in which it occurs."


@dataclass(frozen=True)
class OnBothSides:
    """The key of a keyword: a click opens its lines in each of the texts."""

    words: tuple[str, ...]
    sides: tuple[Side, Side]


@dataclass(frozen=True)
class PhraseKeys(Sequence[Any]):
    """Keys for millions of phrases, each made on demand."""

    phrases: Phrases
    sides: tuple[Side, Side]

    def __len__(self) -> int:
        return len(self.phrases)

    def __getitem__(self, row: Any) -> Any:
        words = tuple(self.phrases.words[i] for i in self.phrases.ids[row].tolist() if i >= 0)
        return OnBothSides(words, self.sides)


def keywords_view(
    a: SideChoice, b: SideChoice, options: KeywordOptions, monitor: Monitor = SILENT
) -> tuple[Plot, Table]:
    first, second = comparable_sides([a.side(), b.side()], monitor)
    keywords = find_keywords(first, second, options, monitor, commonest=BACKGROUND)
    return keywords_plot(keywords), keywords_table(keywords)


def keywords_table(keywords: Keywords) -> Table:
    rows, (a, b) = slice(keywords.listed), keywords.sides
    phrases = replace(keywords.phrases, ids=keywords.phrases.ids[rows])
    counts, spreads, log_ratios = keywords.counts[rows], keywords.spreads[rows], keywords.log_ratios[rows]
    columns = [
        Column("N-gram", phrases),
        Column("More in", Phrases((log_ratios < 0).astype(np.int8)[:, None], [a.name, b.name])),
        Column("Count A", counts[:, 0], "count", help=f"In {a.name}."),
        Column("Count B", counts[:, 1], "count", help=f"In {b.name}."),
        Column("G²", keywords.g2[rows], "number", help="Log-likelihood: how sure the difference is."),
        Column("Log ratio", log_ratios, "number", help="How large it is: 1 is twice as common in A as in B."),
        Column("Spread A", spreads[:, 0], "percent", help=_SPREAD_HELP),
        Column("Spread B", spreads[:, 1], "percent", help=_SPREAD_HELP),
    ]
    return Table(
        columns,
        keys=PhraseKeys(phrases, keywords.sides),
        title=f"Keywords of {a.name} (A) against {b.name} (B)",
        caption=_caption(keywords),
    )


def keywords_plot(keywords: Keywords) -> Plot:
    a, b = keywords.sides
    rank, in_a = np.arange(len(keywords.g2)), keywords.log_ratios > 0
    totals, keys = keywords.counts.sum(axis=1), PhraseKeys(keywords.phrases, keywords.sides)
    is_keyword = rank < min(keywords.listed, _MOST_PLOTTED)
    is_narrow = np.where(in_a, keywords.spreads[:, 0], keywords.spreads[:, 1]) <= _NARROW_SPREAD
    # What occurs only a few times cannot be spread widely.
    is_narrow &= keywords.counts.max(axis=1, initial=0) >= STRETCHES / 2
    is_common = np.zeros(len(rank), bool)
    is_common[np.argsort(-totals, kind="stable")[:BACKGROUND]] = True
    # Items with the same counts have one point, so that its name and its click agree.
    at_point: dict[tuple[int, float], list[int]] = {}
    for row in np.flatnonzero(is_keyword | is_common).tolist():
        at_point.setdefault((totals[row], keywords.log_ratios[row]), []).append(row)
    hidden_by = {first: others for first, *others in at_point.values()}

    def tip(row: int) -> str:
        sides = zip(keywords.sides, keywords.counts[row], keywords.spreads[row], strict=True)
        counts = (f"{side.name}: {count:,}, spread {spread:.0%}" for side, count, spread in sides)
        lines = [keywords.phrases[row], *counts, f"G² {keywords.g2[row]:,.1f}"]
        if others := hidden_by[row]:
            named = ", ".join(f"“{keywords.phrases[other]}”" for other in others[:5])
            lines.append(f"{len(others):,} more with the same counts, such as {named}")
        return "\n".join(lines)

    def points(chosen: Bools, label: str, style: int) -> Points:
        rows = [row for row in hidden_by if chosen[row]]
        return Points(
            totals[rows],
            keywords.log_ratios[rows],
            label=label,
            style=style,
            texts=[
                _name(keywords.phrases[row]) if is_keyword[row] and row < _MOST_NAMED else "" for row in rows
            ],
            tips=[tip(row) for row in rows],
            keys=[keys[row] for row in rows],
        )

    series = [
        points(is_common & ~is_keyword, "Other common items", FAINT),
        points(is_keyword & in_a & ~is_narrow, f"More in {a.name}", SIDE_STYLES[0]),
        points(is_keyword & ~in_a & ~is_narrow, f"More in {b.name}", SIDE_STYLES[1]),
        points(is_keyword & is_narrow, "Only in a few places", _NARROW_STYLE),
    ]
    return Plot(
        [each for each in series if len(each.x)],
        Axis("Count in both", log=True),
        Axis("Log ratio"),
        rules=[Rule("y", 0)],
        title=f"What sets {a.name} apart from {b.name}",
        caption=f"A log ratio of 1 is twice as common in A as in B. {_caption(keywords)}",
        data=keywords_table(keywords),
    )


def lines_on_both_sides(key: OnBothSides, monitor: Monitor = SILENT, *, whole: bool = False) -> Panels:
    opens, what = key.words[0] == SYMBOLS[START], f"“{' '.join(key.words)}”"
    tables = []
    for side in key.sides:
        pattern = [only_word(word, side.part.text.types) for word in (key.words[1:] if opens else key.words)]
        found = Found(find_matches(side.part, pattern, opens), side.part, what, side.name, "")
        tables.append(lines_table(found, whole=whole))
    is_cut = any(table.whole for table in tables)
    # A side without a line is only mentioned, which leaves the room to the other.
    with_lines = [table for table in tables if len(table)] or tables
    return Panels(
        with_lines,
        columns=1,
        title=f"The lines of {what}",
        subtitle=" ".join(f"{table.title}." for table in tables if not len(table)),
        caption=f"The lines of {what} in {key.sides[0].full_name} and in {key.sides[1].full_name}.",
        whole=partial(lines_on_both_sides, key, whole=True) if is_cut else None,
    )


def _name(phrase: str) -> str:
    """A bare comma or full stop would be lost among the points."""
    return phrase if any(map(str.isalnum, phrase)) else f"[{phrase}]"


def _caption(keywords: Keywords) -> str:
    (a, b), tokenizer = keywords.sides, keywords.sides[0].part.text.tokenizer
    italics = " Items with _, which marks italics, are left out." if keywords.without_italics else ""
    return (
        f"A is {a.full_name}, with {keywords.tokens[0]:,} tokens; "
        f"B is {b.full_name}, with {keywords.tokens[1]:,}. "
        f"Both are read as {tokenizer.unit}s, case {'folded' if tokenizer.folds else 'kept'}. "
        f"Keywords are the {keywords.listed:,} items of largest G²; spread is over {STRETCHES} stretches."
        f"{italics}"
    )
