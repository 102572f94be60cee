"""Tables of counts, which `train` takes in place of a corpus."""

from collections.abc import Mapping

from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, require_path
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Model
from lmexplorer.text.count_table import CountTable, TableSizes


def load_counts(
    path: PathLike,
    vocabulary_size: int | None = None,
    total_tokens: int | None = None,
    *,
    encoding: str | None = None,
) -> CountTable:
    """Read a matrix of counts with its totals, or a list of n-grams and counts. The sizes are V and N."""
    from lmexplorer.text.readers.count_tables import read_count_table

    return read_count_table(require_path("path", path), TableSizes(vocabulary_size, total_tokens), encoding)


def counts_from(
    counts: str | Mapping[str, int] | Mapping[tuple[str, ...], int],
    vocabulary_size: int | None = None,
    total_tokens: int | None = None,
) -> CountTable:
    """A table typed as text, or a dictionary such as {"i": 2533, "i want": 827}, whose keys may be tuples."""
    from lmexplorer.text.readers.count_tables import typed_count_table

    if isinstance(counts, Mapping):
        lines = ["n-gram\tcount"]
        for ngram, count in counts.items():
            words = ngram if isinstance(ngram, tuple) else (ngram,)
            if not all(isinstance(word, str) for word in words):
                raise UserError(f"An n-gram must be a string or a tuple of strings, not {ngram!r}.")
            lines.append(f"{' '.join(' '.join(words).split())}\t{count}")
        counts = "\n".join(lines)
    require_type("counts", counts, str, "a table as text, or a dictionary from n-grams to counts")
    return typed_count_table(counts, TableSizes(vocabulary_size, total_tokens))


def model_from_counts(
    table: CountTable, method: str, settings: Mapping[str, object], monitor: Monitor
) -> Model:
    from lmexplorer.models.ngram.from_counts import CountTableModel
    from lmexplorer.models.ngram.table_counts import TableCounts

    model = CountTableModel(TableCounts(table), method, settings, monitor)
    for notice in model.training.notices:
        monitor.notice(notice)
    return model
