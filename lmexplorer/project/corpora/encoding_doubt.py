"""Jobs that give a doubt about a file's encoding as their result, so that the window can ask the user."""

from lmexplorer.core.monitor import Monitor
from lmexplorer.project.corpora.opening import OpenedCorpus, SplitChanges, open_corpus
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Preview, Source, preview
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.readers.decoding import UncertainEncoding


def preview_or_doubt(
    source: Source, reading: Reading, sentences: int, *, monitor: Monitor
) -> Preview | UncertainEncoding:
    try:
        return preview(source, reading, sentences, monitor)
    except UncertainEncoding as doubt:
        return doubt


def open_corpus_or_doubt(
    source: Source | Corpus,
    context: str,
    reading: Reading | None,
    split: Split | SplitChanges | None,
    conventions: Conventions | None,
    *,
    monitor: Monitor,
) -> OpenedCorpus | UncertainEncoding:
    try:
        return open_corpus(source, context, reading, split, conventions, monitor=monitor)
    except UncertainEncoding as doubt:
        return doubt
