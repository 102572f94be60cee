"""What sets two texts apart."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from lmexplorer.api.arguments import check_options, options_of
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, protect_inputs
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Table
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.sources import read_text
from lmexplorer.text.readers.unpack import files_read
from lmexplorer.text.splits import Part
from lmexplorer.topics.corpus.keywords import KeywordOptions, Keywords, find_keywords
from lmexplorer.topics.corpus.keywords_figure import keywords_table
from lmexplorer.topics.corpus.sides import Side, SideChoice, comparable_sides, divisions

Compared = Corpus | PathLike
"""A corpus, or the path of a file or folder; or the name of a category or document of `within`."""


def keywords(
    a: Compared, b: Compared, *, within: Corpus | None = None, monitor: Monitor = SILENT, **options: object
) -> Table:
    """The words and n-grams in which two texts differ most, largest G² first.

    Each is a corpus or a path, or else names a category or document of the corpus `within`.
    Options: `order`, `top`, `min_spread`, `punctuation`, and for paths the reading options.
    """
    return keywords_table(keywords_of(a, b, within, options, monitor))


def keywords_of(
    a: Compared,
    b: Compared,
    within: Corpus | None,
    options: Mapping[str, object],
    monitor: Monitor,
    commonest: int = 0,
) -> Keywords:
    check_options(options, KeywordOptions, Reading)
    chosen = options_of(KeywordOptions, options)
    first, second = given_sides([a, b], within, options, monitor.part(0, 0.6))
    return find_keywords(first, second, chosen, monitor.part(0.6, 1), commonest=commonest)


def given_sides(
    texts: Sequence[Compared], within: Corpus | None, options: Mapping[str, object], monitor: Monitor
) -> list[Side]:
    """Ready to be compared. `options` may hold the reading options, which are only for paths."""
    require_type("within", within, Corpus | None, "a corpus from load_corpus or corpus_from")
    for text in texts:
        require_type("Each text", text, Corpus | str | os.PathLike, "a corpus or a path")
    has_paths = within is None and not all(isinstance(text, Corpus) for text in texts)
    if not has_paths and (unused := options.keys() & Reading.fields().keys()):
        raise UserError(f"A corpus has been read already: give {min(unused)} to load_corpus.")
    sides: list[Side] = []
    for number, text in enumerate(texts):
        if isinstance(text, Corpus):
            sides.append(SideChoice(text.title, text).side())
        elif within:
            sides.append(_division(within, str(text)))
        else:
            stage = monitor.step(number, len(texts))
            sides.append(_read(text, options_of(Reading, options), sides, stage))
    return comparable_sides(sides, monitor.part(1, 1))


def _division(corpus: Corpus, name: str) -> Side:
    categories, documents = divisions(corpus, "category"), divisions(corpus, "document")
    if name not in categories + documents:
        known = ", ".join((categories or documents)[:20]) or "none"
        raise UserError(f"{corpus.name} has no category or document “{name}”. It has: {known}.")
    return SideChoice(name, corpus, "category" if name in categories else "document", name).side()


def _read(path: PathLike, reading: Reading, earlier: Sequence[Side], monitor: Monitor) -> Side:
    """A file takes the tokens of the first file, with any subwords that were learned from that."""
    text = read_text(path, reading, monitor)
    protect_inputs(files_read(path))
    if earlier and earlier[0].corpus is None:
        part = Part.whole(text).read_as(earlier[0].part.text.tokenizer)
    else:
        part = Part.whole(text.with_learned_tokens())
    return Side(Path(path).resolve().name, part)
