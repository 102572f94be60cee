"""From where a text comes from to a corpus."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text import catalogue
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.sources import read_text
from lmexplorer.text.tokenize import tokenize


@dataclass(frozen=True)
class Source:
    """Where a text comes from: files and folders, a pasted string, or a key of the catalogue."""

    paths: tuple[str, ...] = ()
    pasted: str | None = None
    key: str | None = None
    dev: str | None = None
    """A file or folder that takes the place of the dev share. `test` is the same."""
    test: str | None = None

    @classmethod
    def of(cls, *paths: PathLike, dev: PathLike | None = None, test: PathLike | None = None) -> Self:
        return cls(tuple(map(str, paths)), dev=str(dev) if dev else None, test=str(test) if test else None)

    @property
    def name(self) -> str:
        if self.key:
            return catalogue.entry(self.key).title
        if not self.paths:
            return "Pasted text"
        first = Path(self.paths[0]).resolve().name
        return first if len(self.paths) == 1 else f"{first} and {len(self.paths) - 1} more"


def load_corpus(
    source: Source,
    reading: Reading | None = None,
    split: Split | None = None,
    conventions: Conventions | None = None,
    monitor: Monitor = SILENT,
) -> Corpus:
    from lmexplorer.text.sotu import addresses

    paths, string = source.paths, source.pasted or ""
    if source.key:
        entry = catalogue.entry(source.key)
        reading, split = reading or entry.reading, split or entry.split
        paths = tuple(map(str, catalogue.fetch(entry, monitor).values()))
        string = "" if paths else "\n".join(document.text for document in addresses())
    reading = reading or Reading()
    text = read_text(paths[0], reading) if paths else tokenize(string, reading)
    return Corpus.build(source.name, text, split, conventions)
