"""Making a corpus."""

import os
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from lmexplorer.api.arguments import check_options, options_of
from lmexplorer.core.errors import UserError, require_type, string_list
from lmexplorer.core.files import PathLike, protect_inputs, require_path
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text import catalogue, loading
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.readers.sources import read_text
from lmexplorer.text.readers.unpack import files_read
from lmexplorer.text.text import END, Document
from lmexplorer.text.tokenize import tokenize_documents

_BLOCK = 1 << 18  # tokens


def load_corpus(
    path: PathLike,
    *,
    dev_file: PathLike | None = None,
    test_file: PathLike | None = None,
    monitor: Monitor = SILENT,
    **options: object,
) -> Corpus:
    """Read a file or a folder. All of it is training text unless `dev` or `test` shares are given.

    `options` are the fields of `Reading`, `Split` and `Conventions`, such as `tokens="characters"`,
    `min_count=1`, `dev=0.1` or `conventions="textbook"`.
    """
    require_type("path", path, str | os.PathLike, "the path of a file or folder (corpus_from takes strings)")
    if "\n" in str(path) and not os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, it never raises
        raise UserError("load_corpus takes a path. To make a corpus of a string, use corpus_from.")
    dev, test = _held_out_files(dev_file, test_file)
    return _load(loading.Source.of(require_path("path", path), dev=dev, test=test), options, monitor)


def corpus_from(
    text: str | Iterable[str],
    *,
    dev_file: PathLike | None = None,
    test_file: PathLike | None = None,
    monitor: Monitor = SILENT,
    **options: object,
) -> Corpus:
    """A corpus of a string, or of a list of sentences or documents. The options are `load_corpus`'s."""
    if isinstance(text, os.PathLike):
        raise UserError("corpus_from takes the text itself. To read a file, use load_corpus.")
    files = _held_out_files(dev_file, test_file)
    if isinstance(text, str):
        return _load(loading.Source(pasted=text, dev=files[0], test=files[1]), options, monitor)
    reading, split, conventions = _settings(options)
    documents = [Document(str(n), string) for n, string in enumerate(string_list("text", text), 1)]
    training = tokenize_documents(documents, reading, monitor)
    dev, test = (read_text(path, reading.for_other_files(), monitor) if path else None for path in files)
    protect_inputs(files_read(*files))
    return Corpus.build("Given text", training, split, conventions, dev, test, monitor)


def catalogue_corpus(key: str, *, monitor: Monitor = SILENT, **options: object) -> Corpus:
    """A corpus of the window's catalogue, with its own reading and split. Some are downloaded, once."""
    require_type("key", key, str, "the key of a corpus of the catalogue")
    entry = catalogue.entry(key)
    return _load(loading.Source(key=key), entry.reading.values() | entry.split.values() | options, monitor)


def tokenized(path: PathLike, *, monitor: Monitor = SILENT, **options: object) -> Iterator[str]:
    """A file as the models see it, in blocks: a sentence a line, with tokens separated by one space."""
    reading = Reading.parse(options)
    check_merges(options, reading)
    text = read_text(path, reading, monitor).with_learned_tokens(monitor)
    # Every token in two spellings: as the first of its line, and after another.
    spellings = np.array([text.types, [f" {token}" for token in text.types]], object)
    spellings[:, END] = "\n"
    follows = (np.roll(text.tokens, 1) != END).view(np.int8)
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(follows), _BLOCK))
    return ("".join(spellings[follows[block], text.tokens[block]].tolist()) for block in blocks)


def check_merges(options: Mapping[str, object], reading: Reading) -> None:
    """Refuse a number of merges that would have no effect."""
    if "merges" in options and reading.tokens != "subwords" and reading.merges != Reading().merges:
        raise UserError("Only subwords have merges. Add --tokens subwords, or tokens='subwords' in Python.")


def _held_out_files(dev_file: PathLike | None, test_file: PathLike | None) -> tuple[str | None, str | None]:
    dev = None if dev_file is None else require_path("dev_file", dev_file)
    test = None if test_file is None else require_path("test_file", test_file)
    return dev, test


def _settings(options: dict[str, object]) -> tuple[Reading, Split, Conventions]:
    check_options(options, Reading, Split, Conventions)
    check_merges(options, options_of(Reading, options))
    return options_of(Reading, options), options_of(Split, options), options_of(Conventions, options)


def _load(source: loading.Source, options: dict[str, object], monitor: Monitor) -> Corpus:
    corpus = loading.load_corpus(source, *_settings(options), monitor)
    protect_inputs(source.files())
    return corpus
