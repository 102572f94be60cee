"""Training and opening models."""

from collections.abc import Sequence

from lmexplorer.api.arguments import checked_corpus, model_list
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus


def train(
    corpus: Corpus,
    model: str,
    *,
    sources: Sequence[Model] = (),
    monitor: Monitor = SILENT,
    **settings: object,
) -> Model:
    """Train a model of the named kind. Any notices are kept in its `training.notices`.

    `sources` are the members of a mixture, or a neural model to go on training.
    """
    chosen = registry.model_type(model).settings_type.parse(settings)
    return registry.train(checked_corpus(corpus), model, chosen, monitor, model_list(sources))


def load_model(path: PathLike, monitor: Monitor = SILENT) -> Model:
    """Open a saved model or an ARPA file."""
    return registry.load_model(path, monitor)
