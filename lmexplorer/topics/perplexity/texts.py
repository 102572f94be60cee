"""Texts to be scored: reading them, and checking that training has not seen them."""

from dataclasses import dataclass, replace

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.splits import Part
from lmexplorer.text.text import Text


@dataclass(frozen=True)
class NamedText:
    label: str
    part: Part


def read_texts(source: Source, reading: Reading, monitor: Monitor = SILENT) -> list[tuple[str, Text]]:
    """A named text for each chosen category, or else for each file or folder."""
    if reading.categories:
        wanted = [
            (f"{source.name}: {c}", source, reading.replace(categories=[c])) for c in reading.categories
        ]
    else:
        sources = [replace(source, paths=(path,)) for path in source.paths] or [source]
        wanted = [(each.name, each, reading) for each in sources]
    texts = []
    for n, (name, each, how) in enumerate(wanted):
        stage = monitor.part(n / len(wanted), (n + 1) / len(wanted))
        texts.append((name, load_corpus(each, how, Split(), monitor=stage).text))
    return texts


def seen_sentences(training: Part, part: Part, monitor: Monitor = SILENT) -> int:
    """How many sentences of a text also occur, word for word, in the training text."""
    monitor.progress(0, "Looking for repeated sentences")
    return part.overlap(training).sentences
