"""The small data sets that the labs open on."""

from pathlib import Path

from lmexplorer.core.files import bundled
from lmexplorer.text.loading import Source


def example(file: str) -> Source:
    return Source.of(bundled("corpora") / "labs" / file)


def title_of(source: Source) -> str:
    ours = source.paths and Path(source.paths[0]).parent == bundled("corpora") / "labs"
    return f"{source.name} (model-written and model-labelled)" if ours else source.name
