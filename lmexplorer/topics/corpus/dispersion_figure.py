"""Where in each document a phrase occurs, and how often."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Figure, HeatMap, Table
from lmexplorer.text.concordance import Matches, Place
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.corpus.concordance_figure import Found, Search, lines_table, search_corpus

_SLICES = 100
_STRIPS_UNDER_LINES = 4
_STRIPS = 60


@dataclass(frozen=True)
class FirstMatch:
    """The key of a slice or a document. Its passage is looked for only when it is clicked."""

    matches: Matches
    row: int

    def place(self) -> Place:
        return self.matches.only(slice(self.row, self.row + 1)).lines()[0].place


def concordance_view(
    corpus: Corpus, search: Search, context: str, show: str, monitor: Monitor = SILENT
) -> tuple[Figure, HeatMap | None]:
    """The lines with a few strips to go under them; or all the strips; or the counts."""
    found = search_corpus(corpus, search, context)
    if show == "dispersion":
        return dispersion(found), None
    if show == "documents":
        return document_counts(found), None
    strips = dispersion(found, _STRIPS_UNDER_LINES, titled=False) if len(found.matches) else None
    return lines_table(found, search.sort, search.line), strips


def document_counts(found: Found) -> Table:
    text = found.matches.text
    written, firsts = text.written, _first_rows(found)
    counts = np.diff(firsts)
    searched = np.where(found.searched.chosen, np.diff(text.sentence_starts) - 1, 0)
    sizes = np.diff(np.r_[0, np.cumsum(searched)][np.r_[written.document_starts, len(written)]])
    columns = [
        Column("Document", written.names),
        Column("Count", counts, "count"),
        Column("Tokens", sizes, "count", help="Those that were searched, without boundary symbols."),
        Column("Per million", 1e6 * counts / np.maximum(sizes, 1), "number"),
    ]
    if any(written.labels):
        columns.insert(1, Column("Category", written.labels))
    return Table(
        columns,
        keys=[
            FirstMatch(found.matches, int(firsts[i])) if n else None for i, n in enumerate(counts.tolist())
        ],
        title=found.title,
        subtitle=f"Documents that have it: {np.count_nonzero(counts):,} of {len(counts):,}.",
        caption=found.caption,
    )


def dispersion(found: Found, most: int = _STRIPS, titled: bool = True) -> HeatMap:
    """A strip for each document, or for the `most` that have the phrase most often."""
    matches, text = found.matches, found.matches.text
    counts, bounds = np.diff(_first_rows(found)), np.r_[text.document_starts, len(text.tokens)]
    shown = np.sort(np.argsort(-counts, kind="stable")[:most]).tolist()
    edges = np.array([np.linspace(bounds[i], bounds[i + 1], _SLICES + 1) for i in shown])
    firsts = np.searchsorted(matches.places, np.ceil(edges).astype(np.int64))
    values = np.diff(firsts)
    names = [text.written.names[i] or "the text" for i in shown]
    left_out = (
        f"The {most} of {len(counts):,} documents that have it most often." if len(counts) > most else ""
    )
    return HeatMap(
        [f"{counts[i]:,} in {name}" for name, i in zip(names, shown, strict=True)],
        [""] * _SLICES,
        values,
        column_label="From the start of the document to its end" if titled else "",
        format="count",
        limits=(0, max(int(values.max()), 1)),
        texts=[[""] * _SLICES] * len(shown),
        keys=[
            [FirstMatch(matches, int(firsts[row, step])) if n else None for step, n in enumerate(strip)]
            for row, strip in enumerate(values.tolist())
        ],
        tips=[
            [f"{name}\nFrom {step}% to {step + 1}%: {n:,}" for step, n in enumerate(strip)]
            for name, strip in zip(names, values.tolist(), strict=True)
        ],
        title=f"Where {found.what} occurs in {found.where}" if titled else "",
        data=Table(
            [
                Column("Document", [name for name in names for _ in range(_SLICES)]),
                Column("From", np.tile(np.arange(_SLICES) / _SLICES, len(names)), "percent"),
                Column("Count", values.ravel(), "count"),
            ]
        ),
        subtitle=left_out,
        caption=f"Occurrences in each hundredth of a document. {found.caption}",
    )


def _first_rows(found: Found) -> Ints:
    """The number of each document's first match, and last the number of matches."""
    matches = found.matches
    return np.r_[np.searchsorted(matches.places, matches.text.document_starts), len(matches)]
