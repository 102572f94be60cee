"""Concordance lines as a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Column, Table
from lmexplorer.text.concordance import concordance
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START, SYMBOLS
from lmexplorer.topics.corpus import ngram_table
from lmexplorer.topics.corpus_parts import require_part

_MOST_LINES = 500


@dataclass(frozen=True)
class Search(Settings):
    """Also the key of a word that has no id of its own: a click searches for it as written."""

    find: str = setting(
        "", "The words to look for; <s> and </s> tie them to a sentence's ends. If empty, the context."
    )
    part: Literal["train", "dev", "test"] = setting("train", "The part of the corpus to search.")


def lines(
    corpus: Corpus, search: Search, context: str, monitor: Monitor = SILENT, *, whole: bool = False
) -> Table:
    """The concordance of typed words, even those too rare for the vocabulary."""
    require_part(corpus, search.part)
    words = corpus.text.tokenizer.split(search.find.strip() or context.strip())
    if not words:
        raise UserError("Type a word or a phrase to see the lines in which it occurs.")
    if SYMBOLS[START] in words[1:] or SYMBOLS[END] in words[:-1]:
        raise UserError("A search stays within a sentence: <s> can only begin it, and </s> only end it.")
    known = all(word in corpus.vocabulary.index for word in words)
    searched = corpus if known else ngram_table.as_written(corpus, words)
    table = concordance_table(
        searched, searched.vocabulary.ids(words).tolist(), search.part, monitor, whole=whole
    )
    if table.whole:
        table = replace(table, whole=partial(lines, corpus, search, context, whole=True))
    return replace(table, caption=f"{corpus.describe()}.")


def concordance_table(
    corpus: Corpus,
    ngram: Sequence[int],
    part: str = "train",
    monitor: Monitor = SILENT,
    *,
    whole: bool = False,
) -> Table:
    """The first lines, which is quick for any word, or the `whole` concordance."""
    found = concordance(corpus, ngram, part, len(corpus.ids(part)) if whole else _MOST_LINES, width=8)
    is_cut = found.total > len(found.lines)
    columns = [
        Column("Before", [line.left for line in found.lines], align="right"),
        Column("Match", [line.match for line in found.lines], align="centre"),
        Column("After", [line.right for line in found.lines]),
    ]
    if len(corpus.text.written.names) > 1:
        columns.append(Column("Document", [line.document for line in found.lines]))
    times = {0: "never occurs", 1: "occurs once"}.get(
        found.total, f"occurs {formats.count(found.total)} times"
    )
    where = "training" if part == "train" else part
    return Table(
        columns,
        title=f"“{' '.join(corpus.vocabulary.decode(ngram))}” {times} in the {where} text",
        subtitle=f"These are the first {_MOST_LINES}." if is_cut else "",
        whole=partial(concordance_table, corpus, ngram, part, whole=True) if is_cut else None,
        caption=corpus.describe(),
    )
