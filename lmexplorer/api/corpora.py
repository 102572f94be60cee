"""Making a corpus."""

from lmexplorer.api.arguments import check_options, options_of
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text import loading
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Conventions, Reading, Split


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
    check_options(options, Reading, Split, Conventions)
    return loading.load_corpus(
        loading.Source.of(path, dev=dev_file, test=test_file),
        options_of(Reading, options),
        options_of(Split, options),
        options_of(Conventions, options),
        monitor,
    )
