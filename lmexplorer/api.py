"""The Python API."""

from collections.abc import Sequence
from typing import Any

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.registry import load_model
from lmexplorer.text import loading
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Conventions, Reading, Split

__all__ = ["UserError", "load_corpus", "load_model", "train"]


def load_corpus(
    path: PathLike, *, dev_file: PathLike | None = None, test_file: PathLike | None = None, **options: Any
) -> Corpus:
    """Read a file or a folder. All of it is training text unless `dev` or `test` shares are given.

    `options` are the fields of `Reading`, `Split` and `Conventions`, such as `tokens="characters"`,
    `min_count=1`, `dev=0.1` or `conventions="textbook"`.
    """
    groups = (Reading, Split, Conventions)
    known = [name for group in groups for name in group.fields()]
    if unknown := options.keys() - known:
        raise UserError(f"There is no option {min(unknown)!r}. The options are: {', '.join(known)}.")
    chosen: list[Any] = [
        group.parse({name: options[name] for name in group.fields() if name in options}) for group in groups
    ]
    return loading.load_corpus(loading.Source.of(path, dev=dev_file, test=test_file), *chosen)


def train(
    corpus: Corpus, model: str, *, sources: Sequence[Model] = (), monitor: Monitor = SILENT, **settings: Any
) -> Model:
    """Train a model of the named kind. Any notices are kept in its `training.notices`.

    `sources` are the members of a mixture, or a neural model to go on training.
    """
    chosen = registry.model_type(model).settings_type.parse(settings)
    return registry.train(corpus, model, chosen, monitor, sources)
