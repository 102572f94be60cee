"""Concordance lines as a table."""

from collections.abc import Sequence

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Table
from lmexplorer.text.concordance import concordance
from lmexplorer.text.corpus import Corpus

_MOST_LINES = 500


def concordance_table(
    corpus: Corpus, ngram: Sequence[int], part: str = "train", monitor: Monitor = SILENT
) -> Table:
    found = concordance(corpus, ngram, part, _MOST_LINES, width=8)
    columns = [
        Column("Before", [line.left for line in found.lines], align="right"),
        Column("Match", [line.match for line in found.lines], align="centre"),
        Column("After", [line.right for line in found.lines]),
    ]
    if len(corpus.text.names) > 1:
        columns.append(Column("Document", [line.document for line in found.lines]))
    times = {0: "never occurs", 1: "occurs once"}.get(
        found.total, f"occurs {formats.count(found.total)} times"
    )
    where = "training" if part == "train" else part
    return Table(
        columns,
        title=f"“{' '.join(corpus.vocabulary.decode(ngram))}” {times} in the {where} text",
        subtitle=f"These are the first {_MOST_LINES}." if found.total > _MOST_LINES else "",
        caption=corpus.describe(),
    )
