"""The sizes of a corpus's parts, and their unknown words."""

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Panels, Table
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.corpus import statistics as corpus_stats
from lmexplorer.topics.corpus.concordance_figure import Search

_UNKNOWN_LISTED = 200


def overview(corpus: Corpus, monitor: Monitor = SILENT) -> tuple[Table, Panels]:
    """The size of each part, and the commonest words behind its <unk>."""
    sizes, caption = corpus_stats.sizes(corpus), f"{corpus.describe()}."
    texts = dict.fromkeys(part.text for part in corpus.parts.values())
    origin = f"with a minimum count of {corpus.min_count}" if corpus.min_count else "taken from another model"
    notes = [
        f"The vocabulary has {corpus.vocabulary.size:,} entries, {origin}.",
        *dict.fromkeys(notice for text in texts for notice in text.notices),
    ]
    columns = [
        Column("Part", [size.part for size in sizes]),
        Column("Sentences", [size.sentences for size in sizes], "count"),
        Column("Tokens", [size.tokens for size in sizes], "count", help="With each </s>, if that is scored."),
        Column("Types", [size.types for size in sizes], "count", help="Different words, rare ones included."),
        Column("Unknown", [size.unknown for size in sizes], "count", help="Tokens that are read as <unk>."),
        Column("Unknown rate", [size.unknown_rate for size in sizes], "percent"),
    ]
    tables = []
    for size in sizes:
        found = corpus_stats.unknown_words(corpus, size.part, _UNKNOWN_LISTED)
        tables.append(
            Table(
                [
                    Column("Word", [word for word, _ in found]),
                    Column("Count", [n for _, n in found], "count"),
                ],
                keys=[Search.of_word(word, size.part) for word, _ in found],
                subtitle=size.part if found else f"{size.part}: none",
            )
        )
    listed = f"Up to {_UNKNOWN_LISTED} from each part."
    table = Table(columns, title=corpus.name, subtitle=" ".join(notes), caption=caption)
    return table, Panels(tables, title="The commonest unknown words", caption=f"{listed} {caption}")
